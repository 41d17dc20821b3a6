/* Shows a scene from a list of cameras, in a viewer with OSG's default settings, and records what
 * each frame drew. */
#ifndef EXAMPLES_HOSTS_OSG_WALK_HPP
#define EXAMPLES_HOSTS_OSG_WALK_HPP

#include <osg/GLExtensions>
#include <osgViewer/Viewer>

#include <algorithm>
#include <future>
#include <string_view>
#include <vector>

struct Frame {
    size_t depth_hash;
    bool shows_something;
    GLuint triangles;
};

/* OSG calls it on the draw thread, before and after each frame. */
class FrameRecorder : public osg::Camera::DrawCallback
{
public:
    explicit FrameRecorder(size_t frame_count) : wanted(frame_count) {}

    std::vector<Frame> wait() { return done.get_future().get(); }

    void operator()(osg::RenderInfo &info) const override
    {
        const osg::GLExtensions &gl = *info.getState()->get<osg::GLExtensions>();
        if (!query) {
            gl.glGenQueries(1, &query);
            gl.glBeginQuery(GL_PRIMITIVES_GENERATED, query);
            return;
        }
        GLuint triangles = 0;
        gl.glEndQuery(GL_PRIMITIVES_GENERATED);
        gl.glGetQueryObjectuiv(query, GL_QUERY_RESULT, &triangles);
        gl.glDeleteQueries(1, &query);
        query = 0;

        const osg::Viewport &viewport = *info.getCurrentCamera()->getViewport();
        const auto width = GLsizei(viewport.width()), height = GLsizei(viewport.height());
        std::vector<float> depth(size_t(width * height));
        glReadPixels(0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT, depth.data());
        const std::string_view bytes(reinterpret_cast<const char *>(depth.data()),
                                     depth.size() * sizeof(float));
        frames.push_back({std::hash<std::string_view>()(bytes),
                          *std::min_element(depth.begin(), depth.end()) < 1, triangles});
        if (frames.size() == wanted)
            done.set_value(frames);
    }

private:
    size_t wanted;
    mutable GLuint query = 0;
    mutable std::vector<Frame> frames;
    mutable std::promise<std::vector<Frame>> done;
};

/* Returns no frames if there is no display. */
inline std::vector<Frame> walk(osg::Node *scene, const std::vector<osg::Matrixd> &views, int width,
                               int height, osg::Camera::DrawCallback *after_drawing = nullptr)
{
    osgViewer::Viewer viewer;
    viewer.setSceneData(scene);
    viewer.setUpViewInWindow(0, 0, width, height);
    osg::Camera &camera = *viewer.getCamera();
    if (!camera.getGraphicsContext() || views.empty())
        return {};

    const osg::ref_ptr<FrameRecorder> recorder = new FrameRecorder(views.size());
    camera.setInitialDrawCallback(recorder);
    camera.setPostDrawCallback(after_drawing);
    camera.setFinalDrawCallback(recorder);
    camera.setProjectionMatrixAsPerspective(60, double(width) / height, 0.1, 2000);
    for (const osg::Matrixd &view : views) {
        camera.setViewMatrix(view);
        viewer.frame();
    }
    return recorder->wait();
}

#endif
