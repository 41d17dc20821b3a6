/* OpenSceneGraph fits its far plane to what it draws. A house that late results hide behind a wall
 * thus falls beyond that plane, and only QueryFlags::late lets it come back. It needs a display. */
#include "examples/hosts/osg_town.hpp"
#include "examples/hosts/osg_walk.hpp"

#include <hiz.hpp>

#include <atomic>
#include <cstdio>

namespace
{
constexpr int width = 160, height = 90;
constexpr double step = 0.25;
const osg::BoundingBox house_bounds{-3, -3, -103, 3, 3, -97};

struct SkipHidden : osg::DrawableCullCallback {
    std::atomic<bool> is_hidden = false;
    bool cull(osg::NodeVisitor *, osg::Drawable *, osg::RenderInfo *) const override
    {
        return is_hidden;
    }
};

/* Queries the house after each frame, and takes the result of the frame before. */
struct LateQuery : osg::Camera::DrawCallback {
    hiz::QueryDesc query;
    osg::ref_ptr<SkipHidden> house = new SkipHidden;
    mutable hiz::Context context;
    mutable hiz::Pyramid pyramid;
    mutable hiz::Readback readback;
    mutable bool has_failed = false;

    ~LateQuery() override { context.abandon(); }

    void expect(const hiz::Result &result) const
    {
        if (!result && !std::exchange(has_failed, true))
            std::puts(result.message());
    }

    void operator()(osg::RenderInfo &info) const override
    {
        if (context) {
            const hiz::Ticket ticket = readback.wait();
            expect(ticket);
            house->is_hidden = !ticket.is_visible(0);
        } else {
            context = hiz::Context::create({osg::getGLExtensionFuncPtr});
            readback = context.create_readback();
            pyramid = context.create_pyramid({width,
                                              height,
                                              {hiz::Depth::standard, hiz::Clip::neg_one_to_one,
                                               hiz::MatrixLayout::column_major}});
        }
        const osg::State &state = *info.getState();
        expect(pyramid.rebuild({{0, hiz::Source::framebuffer},
                                state.getInitialViewMatrix() * state.getProjectionMatrix()}));
        hiz::QueryDesc desc = query;
        desc.outputs.readback = &readback;
        expect(pyramid.query(desc));
    }
};
} // namespace

int main()
{
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    add_box(*scene, {0, 0, -20}, {8, 8, 1});
    osg::Drawable *house = add_box(*scene, house_bounds.center(), {6, 6, 6});

    /* The camera slides sideways until the whole house is clear of the wall. */
    std::vector<osg::Matrixd> views(40);
    for (size_t i = 0; i < views.size(); i++)
        views[i] = osg::Matrixd::translate(-step * double(i), 0, 0);
    const std::vector<Frame> plain = walk(scene, views, width, height);
    if (plain.empty())
        return 1;

    bool has_passed = true;
    for (const bool is_late : {true, false}) {
        const osg::ref_ptr<LateQuery> culler = new LateQuery;
        culler->query.objects = {hiz::Span(&house_bounds, 1)};
        if (is_late) {
            culler->query.flags = hiz::QueryFlags::late;
            culler->query.camera_travel = 4 * step;
        }
        house->setCullCallback(culler->house);
        const std::vector<Frame> frames = walk(scene, views, width, height, culler);
        const bool was_hidden = frames.at(5).triangles < plain[5].triangles;
        const bool is_back = frames.back().depth_hash == plain.back().depth_hash;
        std::printf("%s the flag, the house %s hidden, and %s back\n", is_late ? "with" : "without",
                    was_hidden ? "was" : "was not", is_back ? "came" : "never came");
        has_passed = has_passed && !culler->has_failed && was_hidden && is_back == is_late;
    }
    return has_passed ? 0 : 1;
}
