// Casts a file of rays at a file of colliders in Bullet or in Embree, one at a time on one thread.
// bench/world_rays.go writes the file. It prints the best seconds for a ray, and how many rays hit.
//
// usage: rays bullet|embree FILE ROUNDS
#include <btBulletCollisionCommon.h>
#include <embree3/rtcore.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "input.h"

struct Ray {
    Point origin, direction;
    float length;
};

enum Kind : uint32_t { Triangles, Hull, Box, Sphere, Capsule };

struct Shape {
    Kind kind = Triangles;
    Point size{};  // of a box; else a radius and a height
    std::vector<Point> vertices;
    std::vector<std::array<int, 3>> triangles;
};

struct Collider {
    uint32_t shape;
    Point position, scale;
    std::array<float, 4> rotation;
};

struct Level {
    std::vector<Shape> shapes;
    std::vector<Collider> colliders;
    std::vector<Ray> rays;
};

static Level readLevel(std::istream &in) {
    Level level;
    level.shapes.resize(readOne<uint32_t>(in));
    for (Shape &shape : level.shapes) {
        shape.kind = readOne<Kind>(in);
        shape.size = readOne<Point>(in);
        shape.vertices = readList<Point>(in);
        shape.triangles = readList<std::array<int, 3>>(in);
    }
    level.colliders = readList<Collider>(in);
    level.rays = readList<Ray>(in);
    return level;
}

static btVector3 asVector(const Point &p) { return {p[0], p[1], p[2]}; }

static btTransform poseOf(const Collider &c) {
    return btTransform({c.rotation[0], c.rotation[1], c.rotation[2], c.rotation[3]}, asVector(c.position));
}

using Caster = std::function<bool(const Ray &)>;

// mesh is the tree of a shape of triangles, which its instances share.
static btCollisionShape *bulletShape(Shape &s, btBvhTriangleMeshShape *&mesh, const Point &scale) {
    switch (s.kind) {
    case Box: return new btBoxShape(asVector(s.size) / 2);
    case Sphere: return new btSphereShape(s.size[0]);
    case Capsule: return new btCapsuleShape(s.size[0], s.size[1] - 2 * s.size[0]);
    case Hull: {
        auto *hull = new btConvexHullShape(s.vertices[0].data(), int(s.vertices.size()), sizeof(Point));
        hull->setMargin(0);
        hull->setLocalScaling(asVector(scale));
        return hull;
    }
    default:
        if (!mesh) {
            auto *arrays = new btTriangleIndexVertexArray(int(s.triangles.size()), s.triangles[0].data(), 3 * sizeof(int),
                                                          int(s.vertices.size()), s.vertices[0].data(), sizeof(Point));
            mesh = new btBvhTriangleMeshShape(arrays, true);
        }
        if (scale == Point{1, 1, 1}) return mesh;
        return new btScaledBvhTriangleMeshShape(mesh, asVector(scale));
    }
}

// Bullet gets an object for each collider, as a game gives it.
static Caster inBullet(Level &level) {
    auto *configuration = new btDefaultCollisionConfiguration;
    auto *broadphase = new btDbvtBroadphase;
    auto *world = new btCollisionWorld(new btCollisionDispatcher(configuration), broadphase, configuration);
    std::vector<btBvhTriangleMeshShape *> meshes(level.shapes.size());
    for (const Collider &collider : level.colliders) {
        auto *object = new btCollisionObject;
        object->setCollisionShape(bulletShape(level.shapes[collider.shape], meshes[collider.shape], collider.scale));
        object->setWorldTransform(poseOf(collider));
        world->addCollisionObject(object);
    }
    broadphase->optimize();
    return [world](const Ray &ray) {
        const btVector3 from = asVector(ray.origin), to = from + asVector(ray.direction) * ray.length;
        btCollisionWorld::ClosestRayResultCallback result(from, to);
        world->rayTest(from, to, result);
        return result.hasHit();
    };
}

// Embree gets the triangles of all colliders in the world's space, which is what it is fastest on.
static Caster inEmbree(const Level &level) {
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    for (const Collider &collider : level.colliders) {
        const Shape &shape = level.shapes[collider.shape];
        RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        auto *vertices = static_cast<Point *>(
            rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Point), shape.vertices.size()));
        std::transform(shape.vertices.begin(), shape.vertices.end(), vertices, [&](const Point &v) {
            const btVector3 p = poseOf(collider)(asVector(v) * asVector(collider.scale));
            return Point{p.x(), p.y(), p.z()};
        });
        auto *triangles = static_cast<std::array<int, 3> *>(
            rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(int), shape.triangles.size()));
        std::copy(shape.triangles.begin(), shape.triangles.end(), triangles);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
    }
    rtcCommitScene(scene);
    return [scene](const Ray &ray) {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        const Point &o = ray.origin, &d = ray.direction;
        RTCRayHit query{{o[0], o[1], o[2], 0, d[0], d[1], d[2], 0, ray.length, ~0u, 0, 0}, {}};
        query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        rtcIntersect1(scene, &context, &query);
        return query.hit.geomID != RTC_INVALID_GEOMETRY_ID;
    };
}

int main(int argc, char **argv) {
    std::ifstream file(argc == 4 ? argv[2] : "", std::ios::binary);
    Level level = readLevel(file);
    if (!file || level.rays.empty()) {
        std::fputs("usage: rays bullet|embree FILE ROUNDS\n", stderr);
        return 2;
    }
    const Caster cast = std::string(argv[1]) == "bullet" ? inBullet(level) : inEmbree(level);
    double best = 1e9;
    long hits = 0;
    for (int round = 0; round < std::atoi(argv[3]); round++) {
        const auto start = std::chrono::steady_clock::now();
        hits = std::count_if(level.rays.begin(), level.rays.end(), cast);
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::printf("%g %ld\n", best / double(level.rays.size()), hits);
}
