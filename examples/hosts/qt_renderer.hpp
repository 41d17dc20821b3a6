/* Draws boxes into textures through QRhi, with a draw call for each. */
#ifndef EXAMPLES_HOSTS_QT_RENDERER_HPP
#define EXAMPLES_HOSTS_QT_RENDERER_HPP

#include <QCoreApplication>
#include <QFile>
#include <QtGui/private/qrhi_p.h>

#include <memory>
#include <vector>

struct Box {
    QVector3D min, max;
};

class BoxRenderer
{
public:
    BoxRenderer(QRhi &rhi, QSize size, const std::vector<Box> &boxes)
        : rhi(rhi), boxes(boxes),
          color(created(
              rhi.newTexture(QRhiTexture::R32F, size, 1,
                             QRhiTexture::RenderTarget | QRhiTexture::UsedAsTransferSource))),
          depth(created(rhi.newTexture(QRhiTexture::D32F, size, 1, QRhiTexture::RenderTarget))),
          instances(created(rhi.newBuffer(QRhiBuffer::Static, QRhiBuffer::VertexBuffer,
                                          int(boxes.size() * sizeof(Box))))),
          camera(created(
              rhi.newBuffer(QRhiBuffer::Dynamic, QRhiBuffer::UniformBuffer, 16 * sizeof(float))))
    {
        create_target();
        create_pipeline();
    }

    QRhiTexture &depth_texture() const { return *depth; }

    /* This starts a frame. */
    void set_camera(QRhiCommandBuffer &commands, const QMatrix4x4 &world_to_clip)
    {
        QRhiResourceUpdateBatch *updates = rhi.nextResourceUpdateBatch();
        if (!std::exchange(has_uploaded, true))
            updates->uploadStaticBuffer(instances.get(), boxes.data());
        updates->updateDynamicBuffer(camera.get(), 0, camera->size(), world_to_clip.constData());
        commands.resourceUpdate(updates);
    }

    /* Records a pass that clears the textures and draws those boxes. */
    void draw(QRhiCommandBuffer &commands, const std::vector<uint32_t> &indices)
    {
        const QSizeF size = depth->pixelSize();
        const QRhiCommandBuffer::VertexInput input(instances.get(), 0);
        commands.beginPass(target.get(), Qt::white, {1, 0});
        commands.setGraphicsPipeline(pipeline.get());
        commands.setViewport({0, 0, float(size.width()), float(size.height())});
        commands.setShaderResources();
        commands.setVertexInput(0, 1, &input);
        for (const uint32_t index : indices)
            commands.draw(vertices_per_box, 1, 0, index);
        commands.endPass();
    }

    /* The picture arrives when the frame ends. */
    void read_picture(QRhiCommandBuffer &commands, QRhiReadbackResult &picture)
    {
        QRhiResourceUpdateBatch *updates = rhi.nextResourceUpdateBatch();
        updates->readBackTexture({color.get()}, &picture);
        commands.resourceUpdate(updates);
    }

private:
    static constexpr int vertices_per_box = 14;

    template <class Resource> static std::unique_ptr<Resource> created(Resource *resource)
    {
        if (!resource->create())
            qFatal("QRhi cannot create a resource");
        return std::unique_ptr<Resource>(resource);
    }

    static QShader load_shader(const char *name, QShader::Stage stage)
    {
        QFile file(QCoreApplication::applicationDirPath() + '/' + name);
        if (!file.open(QFile::ReadOnly))
            qFatal("cannot read %s", qPrintable(file.fileName()));
        QShader shader;
        shader.setStage(stage);
        shader.setShader({QShader::SpirvShader, 100}, {file.readAll(), "main"});
        return shader;
    }

    void create_target()
    {
        QRhiTextureRenderTarget *textures = rhi.newTextureRenderTarget({color.get(), depth.get()});
        pass.reset(textures->newCompatibleRenderPassDescriptor());
        textures->setRenderPassDescriptor(pass.get());
        target = created(textures);
    }

    void create_pipeline()
    {
        QRhiShaderResourceBindings *set = rhi.newShaderResourceBindings();
        set->setBindings({QRhiShaderResourceBinding::uniformBuffer(
            0, QRhiShaderResourceBinding::VertexStage, camera.get())});
        bindings = created(set);

        QRhiVertexInputLayout input;
        input.setBindings({{sizeof(Box), QRhiVertexInputBinding::PerInstance}});
        input.setAttributes({{0, 0, QRhiVertexInputAttribute::Float3, offsetof(Box, min)},
                             {0, 1, QRhiVertexInputAttribute::Float3, offsetof(Box, max)}});
        QRhiGraphicsPipeline *state = rhi.newGraphicsPipeline();
        state->setShaderStages(
            {{QRhiShaderStage::Vertex, load_shader("qt_box.vert.spv", QShader::VertexStage)},
             {QRhiShaderStage::Fragment,
              load_shader("qt_depth.frag.spv", QShader::FragmentStage)}});
        state->setVertexInputLayout(input);
        state->setTopology(QRhiGraphicsPipeline::TriangleStrip);
        state->setDepthTest(true);
        state->setDepthWrite(true);
        state->setShaderResourceBindings(bindings.get());
        state->setRenderPassDescriptor(pass.get());
        pipeline = created(state);
    }

    QRhi &rhi;
    const std::vector<Box> &boxes;
    bool has_uploaded = false;
    std::unique_ptr<QRhiTexture> color, depth;
    std::unique_ptr<QRhiBuffer> instances, camera;
    std::unique_ptr<QRhiRenderPassDescriptor> pass;
    std::unique_ptr<QRhiTextureRenderTarget> target;
    std::unique_ptr<QRhiShaderResourceBindings> bindings;
    std::unique_ptr<QRhiGraphicsPipeline> pipeline;
};

#endif
