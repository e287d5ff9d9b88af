// Waymesh for C++17: handles that free themselves, and three ways to make the calls of waymesh.h. The guide is docs/c.md.

#pragma once

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <vector>

#include "waymesh.h"

inline bool operator==(const WmPolygon &a, const WmPolygon &b) {
    return a.bits[0] == b.bits[0] && a.bits[1] == b.bits[1] && a.bits[2] == b.bits[2];
}

inline bool operator!=(const WmPolygon &a, const WmPolygon &b) { return !(a == b); }

namespace waymesh {

// A call that failed. Its text is that of wm_last_error.
struct Error : std::runtime_error {
    explicit Error(WmStatus status) : std::runtime_error(wm_last_error()), status(status) {}
    WmStatus status;
};

// Throws an Error unless all is well. Where exceptions are off, it prints the message and aborts.
inline void check(WmStatus status) {
    if (status == WM_OK) return;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw Error(status);
#else
    std::fprintf(stderr, "%s\n", wm_last_error());
    std::abort();
#endif
}

// The result of a call whose last arguments are a pointer to it, and perhaps its size:
//     auto path = get<WmPathInfo>(wm_query_path, query, navmesh, start, goal);
template <typename T, typename... Parameters, typename... Arguments>
T get(WmStatus (*call)(Parameters...), const Arguments &...arguments) {
    T result{};
    if constexpr (sizeof...(Parameters) == sizeof...(Arguments) + 2) {
        check(call(arguments..., &result, sizeof result));
    } else {
        check(call(arguments..., &result));
    }
    return result;
}

// The whole list of a call whose last arguments are a buffer, perhaps an item's size, a capacity and a count. A long one
// takes two calls:
//     auto corners = list<WmVec3>(wm_query_path_corners, query);
template <typename T, typename... Parameters, typename... Arguments>
std::vector<T> list(WmStatus (*call)(Parameters...), const Arguments &...arguments) {
    std::vector<T> items(64);
    WmStatus status;
    do {
        size_t count = 0;
        if constexpr (sizeof...(Parameters) == sizeof...(Arguments) + 4) {
            status = call(arguments..., items.data(), sizeof(T), items.size(), &count);
        } else {
            status = call(arguments..., items.data(), items.size(), &count);
        }
        items.resize(count);
    } while (status == WM_BUFFER_TOO_SMALL);
    check(status);
    return items;
}

// Owns a handle, and passes for it in any call. It can be moved, and not copied.
template <typename T, void (*Free)(T *)> class Handle {
  public:
    Handle() = default;

    // Takes what a call makes, whose last argument is where it goes:
    //     NavMesh navmesh(wm_navmesh_load, "level", nullptr, WM_Y_UP);
    template <typename... Parameters, typename... Arguments>
    explicit Handle(WmStatus (*make)(Parameters...), const Arguments &...arguments)
        : handle(waymesh::get<T *>(make, arguments...)) {}

    operator T *() const { return handle.get(); }

  private:
    struct Deleter {
        void operator()(T *handle) const { Free(handle); }
    };
    std::unique_ptr<T, Deleter> handle;
};

using NavMesh = Handle<WmNavMesh, wm_navmesh_free>;
using Query = Handle<WmQuery, wm_query_free>;
using Search = Handle<WmSearch, wm_search_free>;
using Corridor = Handle<WmCorridor, wm_corridor_free>;
using Scene = Handle<WmScene, wm_scene_free>;
using World = Handle<WmWorld, wm_world_free>;
using Crowd = Handle<WmCrowd, wm_crowd_free>;

} // namespace waymesh
