/* Walks through a scene in OpenSceneGraph, with and without libhiz, and fails unless culling saves
 * a quarter of the triangles and changes no depth.
 *
 *     c++ -std=c++20 osg_host.cpp -o osg-host $(pkg-config --cflags --libs hiz openscenegraph gl)
 *     ./osg-host [SCENE CAMERAS]
 */
#include "osg_town.hpp"
#include "osg_two_phase.hpp"
#include "osg_walk.hpp"

#include <osgDB/ReadFile>

#include <cstdio>
#include <fstream>
#include <sstream>

namespace
{
constexpr int width = 640, height = 360, frames_per_camera = 17;

/* From each camera it walks at 4 m/s and turns 90 degrees a second, at 60 frames a second. */
std::vector<osg::Matrixd> read_views(std::istream &&cameras)
{
    std::vector<osg::Matrixd> views;
    for (std::string line; std::getline(cameras, line);) {
        osg::Vec3d eye, target;
        std::istringstream numbers(line);
        if (!(numbers >> eye.x() >> eye.y() >> eye.z() >> target.x() >> target.y() >> target.z()))
            continue;
        const osg::Vec3d ahead = (target - eye) / (target - eye).length();
        for (int frame = 0; frame < frames_per_camera; frame++) {
            const double seconds = frame / 60.0;
            const osg::Vec3d at = eye + ahead * 4 * seconds;
            const osg::Quat turn(osg::PI_2 * seconds, osg::Y_AXIS);
            views.push_back(osg::Matrixd::lookAt(at, at + turn * ahead, {0, 1, 0}));
        }
    }
    return views;
}

int fail(const char *message)
{
    std::fprintf(stderr, "osg-host: %s\n", message);
    return 1;
}
} // namespace

int main(int argc, char **argv)
{
    if (argc != 1 && argc != 3)
        return fail("give a scene and a cameras file, or nothing");
    const osg::ref_ptr<osgDB::Options> y_up = new osgDB::Options("noRotation");
    const osg::ref_ptr<osg::Node> scene =
        argc == 3 ? osgDB::readRefNodeFile(argv[1], y_up) : generate_town();
    const std::vector<osg::Matrixd> views = argc == 3
                                                ? read_views(std::ifstream(argv[2]))
                                                : read_views(std::istringstream(town_cameras));
    if (!scene || views.empty())
        return fail("cannot read the scene or the cameras");

    const std::vector<Frame> plain = walk(scene, views, width, height);
    const osg::ref_ptr<TwoPhaseDraw> two_phases = new TwoPhaseDraw;
    two_phases->attach_to(*scene);
    const std::vector<Frame> culled = walk(scene, views, width, height);
    if (plain.empty() || culled.empty())
        return fail("cannot open a window");

    size_t wrong = 0, blank = 0, plain_triangles = 0, culled_triangles = 0;
    for (size_t i = 0; i < views.size(); i++) {
        wrong += plain[i].depth_hash != culled[i].depth_hash;
        blank += !plain[i].shows_something;
        plain_triangles += plain[i].triangles;
        culled_triangles += culled[i].triangles;
    }
    std::printf("%zu frames, %zu with wrong depth; in a mean frame, %zu of %zu opaque draws and "
                "%zu of %zu triangles\n",
                views.size(), wrong, two_phases->draw_count / views.size(),
                two_phases->leaf_count / views.size(), culled_triangles / views.size(),
                plain_triangles / views.size());
    if (wrong)
        return fail("culling changed the depth");
    if (blank == views.size())
        return fail("the cameras show nothing");
    return culled_triangles * 4 <= plain_triangles * 3 ? 0 : fail("culling saved too little");
}
