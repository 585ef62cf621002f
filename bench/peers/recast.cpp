// Bakes a level with Recast, or finds paths with Detour, on one thread. bench/navigation.go writes the input.
//
// usage: recast bake LEVEL OUT.navmesh    prints the seconds, and the number of polygons
//        recast paths MESH TRIPS          prints the best seconds for a path, and then each length, or -1
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "input.h"

using Clock = std::chrono::steady_clock;
using Triangle = std::array<Point, 3>;
using Square = std::pair<int, int>;

struct Settings {
    float radius, height, step, slope, cellSize, tileCells;
};

struct SetHeader {
    int magic, version, tiles;
    dtNavMeshParams params;
};

struct TileEntry {
    dtTileRef reference;
    int bytes;
};

static double secondsSince(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

// What ksbuild has no setting for is as in Recast's demo, in cells. A cell is half as high as it is wide.
static rcConfig configure(const Settings &s) {
    rcConfig c{};
    c.cs = s.cellSize;
    c.ch = s.cellSize / 2;
    c.walkableSlopeAngle = s.slope;
    c.walkableHeight = std::lround(s.height / c.ch);
    c.walkableClimb = std::lround(s.step / c.ch);
    c.walkableRadius = std::lround(s.radius / c.cs);
    c.maxEdgeLen = std::lround(12 / c.cs);
    c.maxSimplificationError = 1.3f;
    c.minRegionArea = 4;
    c.mergeRegionArea = 400;
    c.maxVertsPerPoly = DT_VERTS_PER_POLYGON;
    c.tileSize = std::lround(s.tileCells);
    c.borderSize = c.walkableRadius + 3;
    c.width = c.height = c.tileSize + 2 * c.borderSize;
    c.detailSampleDist = 6 * c.cs;
    c.detailSampleMaxError = 1.5f * c.cs;
    return c;
}

static std::map<Square, std::vector<Triangle>> deal(const std::vector<Triangle> &triangles, const rcConfig &c) {
    std::map<Square, std::vector<Triangle>> squares;
    for (const Triangle &t : triangles) {
        auto tiles = [&](int axis) {
            auto [lo, hi] = std::minmax({t[0][axis], t[1][axis], t[2][axis]});
            auto tile = [&](float cells) { return static_cast<int>(std::floor(cells / c.tileSize)); };
            return Square{tile(lo / c.cs - c.borderSize), tile(hi / c.cs + c.borderSize)};
        };
        for (int z = tiles(2).first; z <= tiles(2).second; z++)
            for (int x = tiles(0).first; x <= tiles(0).second; x++) squares[{x, z}].push_back(t);
    }
    return squares;
}

template <class T> using Owned = std::unique_ptr<T, void (*)(T *)>;

static Owned<rcCompactHeightfield> findFloors(rcContext &context, const rcConfig &c, const std::vector<Triangle> &triangles) {
    const int count = static_cast<int>(triangles.size());
    const float *corners = triangles[0][0].data();
    std::vector<int> indexes(3 * count);
    for (int i = 0; i < 3 * count; i++) indexes[i] = i;
    std::vector<unsigned char> areas(count);
    rcMarkWalkableTriangles(&context, c.walkableSlopeAngle, corners, 3 * count, indexes.data(), count, areas.data());

    Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
    rcCreateHeightfield(&context, *solid, c.width, c.height, c.bmin, c.bmax, c.cs, c.ch);
    rcRasterizeTriangles(&context, corners, areas.data(), count, *solid, c.walkableClimb);
    rcFilterLowHangingWalkableObstacles(&context, c.walkableClimb, *solid);
    rcFilterLedgeSpans(&context, c.walkableHeight, c.walkableClimb, *solid);
    rcFilterWalkableLowHeightSpans(&context, c.walkableHeight, *solid);

    Owned<rcCompactHeightfield> floors(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    rcBuildCompactHeightfield(&context, c.walkableHeight, c.walkableClimb, *solid, *floors);
    rcErodeWalkableArea(&context, c.walkableRadius, *floors);
    return floors;
}

// It partitions with the monotone sweep, which is the fastest of Recast's three ways.
static std::vector<char> bakeTile(rcConfig c, Square at, const std::vector<Triangle> &triangles, int &polygons) {
    rcCalcBounds(triangles[0][0].data(), 3 * static_cast<int>(triangles.size()), c.bmin, c.bmax);
    c.bmin[0] = (at.first * c.tileSize - c.borderSize) * c.cs;
    c.bmin[2] = (at.second * c.tileSize - c.borderSize) * c.cs;
    c.bmax[0] = c.bmin[0] + c.width * c.cs;
    c.bmax[2] = c.bmin[2] + c.height * c.cs;

    rcContext context(false);
    Owned<rcCompactHeightfield> floors = findFloors(context, c, triangles);
    rcBuildRegionsMonotone(&context, *floors, c.borderSize, c.minRegionArea, c.mergeRegionArea);
    Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    rcBuildContours(&context, *floors, c.maxSimplificationError, c.maxEdgeLen, *contours);
    Owned<rcPolyMesh> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
    if (contours->nconts == 0 || !rcBuildPolyMesh(&context, *contours, c.maxVertsPerPoly, *mesh)) return {};
    Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    rcBuildPolyMeshDetail(&context, *mesh, *floors, c.detailSampleDist, c.detailSampleMaxError, *detail);
    std::fill_n(mesh->flags, mesh->npolys, 1);

    dtNavMeshCreateParams p{};
    p.verts = mesh->verts, p.vertCount = mesh->nverts;
    p.polys = mesh->polys, p.polyCount = mesh->npolys, p.nvp = mesh->nvp;
    p.polyAreas = mesh->areas, p.polyFlags = mesh->flags;
    p.detailMeshes = detail->meshes;
    p.detailVerts = detail->verts, p.detailVertsCount = detail->nverts;
    p.detailTris = detail->tris, p.detailTriCount = detail->ntris;
    p.walkableClimb = c.walkableClimb * c.ch;
    p.tileX = at.first, p.tileY = at.second;
    p.cs = c.cs, p.ch = c.ch;
    p.buildBvTree = true;
    rcVcopy(p.bmin, mesh->bmin);
    rcVcopy(p.bmax, mesh->bmax);
    unsigned char *data = nullptr;
    int bytes = 0;
    if (!dtCreateNavMeshData(&p, &data, &bytes)) return {};
    std::vector<char> tile(data, data + bytes);
    dtFree(data);
    polygons += mesh->npolys;
    return tile;
}

template <class T> static void writeOne(std::ostream &out, const T &value) {
    out.write(reinterpret_cast<const char *>(&value), sizeof value);
}

static void bake(std::istream &in, const char *output) {
    const rcConfig config = configure(readOne<Settings>(in));
    const std::vector<Triangle> triangles = readList<Triangle>(in);
    const auto start = Clock::now();
    std::vector<std::vector<char>> tiles;
    int polygons = 0;
    for (const auto &[at, near] : deal(triangles, config)) {
        std::vector<char> tile = bakeTile(config, at, near, polygons);
        if (!tile.empty()) tiles.push_back(std::move(tile));
    }
    std::printf("%g %d\n", secondsSince(start), polygons);

    std::ofstream out(output, std::ios::binary);
    const float side = config.tileSize * config.cs;
    const int magic = 'M' << 24 | 'S' << 16 | 'E' << 8 | 'T';
    writeOne(out, SetHeader{magic, 1, static_cast<int>(tiles.size()), {{0, 0, 0}, side, side, 1 << 11, 1 << 11}});
    for (const auto &tile : tiles) {
        writeOne(out, TileEntry{0, static_cast<int>(tile.size())});
        out.write(tile.data(), tile.size());
    }
}

static bool load(std::istream &in, dtNavMesh &mesh) {
    const auto header = readOne<SetHeader>(in);
    bool isSound = dtStatusSucceed(mesh.init(&header.params));
    for (int i = 0; isSound && i < header.tiles; i++) {
        const auto entry = readOne<TileEntry>(in);
        auto *data = static_cast<unsigned char *>(dtAlloc(entry.bytes, DT_ALLOC_PERM));
        in.read(reinterpret_cast<char *>(data), entry.bytes);
        isSound = dtStatusSucceed(mesh.addTile(data, entry.bytes, DT_TILE_FREE_DATA, entry.reference, nullptr));
    }
    return isSound;
}

// A path's time includes finding its two ends.
static double lengthOf(const dtNavMeshQuery &query, const std::array<Point, 2> &trip) {
    const int most = 4096;
    static dtPolyRef corridor[most];
    static float corners[3 * most];
    const float reach[3] = {0.5f, 0.5f, 0.5f};
    const dtQueryFilter filter;
    dtPolyRef ends[2] = {};
    Point points[2] = {};
    for (int i = 0; i < 2; i++) query.findNearestPoly(trip[i].data(), reach, &filter, &ends[i], points[i].data());
    int polygons = 0, count = 0;
    query.findPath(ends[0], ends[1], points[0].data(), points[1].data(), &filter, corridor, &polygons, most);
    if (polygons == 0 || corridor[polygons - 1] != ends[1]) return -1;
    query.findStraightPath(points[0].data(), points[1].data(), corridor, polygons, corners, nullptr, nullptr, &count, most);
    double length = 0;
    for (int i = 1; i < count; i++) length += rcVdist(&corners[3 * i - 3], &corners[3 * i]);
    return length;
}

static int findPaths(std::istream &file, const char *tripsFile) {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    if (!load(file, mesh) || dtStatusFailed(query.init(&mesh, 65535))) return 1;
    std::ifstream in(tripsFile, std::ios::binary);
    const auto trips = readList<std::array<Point, 2>>(in);
    std::vector<double> lengths(trips.size());
    double best = INFINITY;
    for (int round = 0; round < 3; round++) {
        const auto start = Clock::now();
        std::transform(trips.begin(), trips.end(), lengths.begin(), [&](const auto &trip) { return lengthOf(query, trip); });
        best = std::min(best, secondsSince(start) / trips.size());
    }
    std::printf("%g\n", best);
    for (double length : lengths) std::printf("%g\n", length);
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    std::ifstream in(argv[2], std::ios::binary);
    if (std::string(argv[1]) == "paths") return findPaths(in, argv[3]);
    bake(in, argv[3]);
    return 0;
}
