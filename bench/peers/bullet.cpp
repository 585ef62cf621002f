// Times Bullet's btConvexHullComputer on a file of float32 points, and prints the
// best time in seconds and the hull's volume. Only compute is timed, without shrinking.
//
// usage: bullet POINTS BUDGET_SECONDS
#include <LinearMath/btConvexHullComputer.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <vector>

static double volumeOf(const btConvexHullComputer &hull) {
    double sum = 0;
    const btVector3 origin = hull.vertices[0];
    for (int face = 0; face < hull.faces.size(); face++) {
        const btConvexHullComputer::Edge *first = &hull.edges[hull.faces[face]];
        const btVector3 a = hull.vertices[first->getSourceVertex()];
        for (const auto *edge = first->getNextEdgeOfFace(); edge != first; edge = edge->getNextEdgeOfFace()) {
            sum += (a - origin).triple(hull.vertices[edge->getSourceVertex()] - a, hull.vertices[edge->getTargetVertex()] - a);
        }
    }
    return sum / 6;
}

int main(int argc, char **argv) {
    std::ifstream file(argc == 3 ? argv[1] : "", std::ios::binary);
    std::vector<float> points;
    for (float x; file.read(static_cast<char *>(static_cast<void *>(&x)), sizeof x);) {
        points.push_back(x);
    }
    if (points.empty()) {
        std::fputs("usage: bullet POINTS BUDGET_SECONDS\n", stderr);
        return 2;
    }
    double best = std::numeric_limits<double>::infinity(), volume = 0;
    for (double spent = 0, budget = std::atof(argv[2]); spent < budget;) {
        btConvexHullComputer hull;
        const auto start = std::chrono::steady_clock::now();
        hull.compute(points.data(), 3 * sizeof(float), static_cast<int>(points.size() / 3), 0, 0);
        const double took = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        if (spent == 0) {
            volume = volumeOf(hull);
        }
        best = std::min(best, took);
        spent += took;
    }
    std::printf("%.9f %.17g\n", best, volume);
}
