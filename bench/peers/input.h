// Reads the files that the benchmarks write for the peers. A list is a count and then its items.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <istream>
#include <vector>

using Point = std::array<float, 3>;

template <class T> T readOne(std::istream &in) {
    T value{};
    in.read(reinterpret_cast<char *>(&value), sizeof value);
    return value;
}

template <class T> std::vector<T> readList(std::istream &in) {
    std::vector<T> list(readOne<uint32_t>(in));
    std::generate(list.begin(), list.end(), [&] { return readOne<T>(in); });
    return list;
}
