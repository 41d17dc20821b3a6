/* Everything in the OpenSceneGraph host that concerns libhiz. */
#ifndef EXAMPLES_HOSTS_OSG_CULLER_HPP
#define EXAMPLES_HOSTS_OSG_CULLER_HPP

#include <hiz.hpp>
#include <osg/GLExtensions>
#include <osgUtil/RenderBin>

/* Create and use it on the draw thread, where the GL context is current. */
class Culler
{
    static void log(hiz::LogLevel level, const char *message)
    {
        osg::notify(level == hiz::LogLevel::error ? osg::WARN : osg::INFO) << message << '\n';
    }

    hiz::Context context = hiz::Context::create({osg::getGLExtensionFuncPtr, {}, log});
    hiz::Pyramid pyramid = context.create_pyramid(
        {1, 1, {hiz::Depth::standard, hiz::Clip::neg_one_to_one, hiz::MatrixLayout::column_major}});

public:
    /* By now OSG has closed the GL context, and libhiz's objects went with it. */
    ~Culler() { context.abandon(); }

    /* The indices of the leaves that the window's depth does not hide. They share a projection. */
    auto visible(const osgUtil::RenderBin::RenderLeafList &leaves, std::array<uint32_t, 4> viewport)
    {
        std::vector<osg::BoundingBox> boxes;
        std::vector<osg::Matrixd> model_views;
        for (const osgUtil::RenderLeaf *leaf : leaves) {
            boxes.push_back(leaf->getDrawable()->getBoundingBox());
            model_views.push_back(*leaf->_modelview);
        }
        /* A failure goes to the log, and leaves everything visible. */
        (void)pyramid.resize(viewport[2], viewport[3]);
        (void)pyramid.rebuild({.source = {.kind = hiz::Source::framebuffer, .viewport = viewport},
                               .world_to_clip = leaves.front()->_projection->ptr()});
        const hiz::Objects objects{.bounds = boxes,
                                   .transforms = model_views,
                                   .transform_layout = hiz::TransformLayout::column_major_4x4};
        return pyramid.visible({objects}).indices;
    }
};

#endif
