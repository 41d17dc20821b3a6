/* Walks through a town in Qt's QRhi on Vulkan, with and without libhiz. It fails unless culling
 * saves half of the draws in the frustum, changes no depth, and causes no validation message.
 * .ci/stages/qt shows how to build it.
 */
#include "qt_culler.hpp"

#include <QGuiApplication>
#include <QRandomGenerator>

#include <algorithm>
#include <cstdio>

namespace
{
constexpr QSize size(640, 360);
constexpr int frame_count = 48, frames_per_street = 16, crate_count = 1500;
constexpr const char *validation_layer = "VK_LAYER_KHRONOS_validation";

/* The houses stand at odd multiples of 5 in x and z, and the streets lie between them. */
std::vector<Box> generate_town()
{
    QRandomGenerator random(1);
    const auto up_to = [&](double most) { return float(random.bounded(most)); };
    std::vector<Box> boxes = {{{-50, -1, -50}, {50, 0, 50}}};
    for (int house = 0; house < 64; house++) {
        const int column = house % 8, row = house / 8;
        const QVector3D corner(float(10 * column) - 38.5F, 0, float(10 * row) - 38.5F);
        boxes.push_back({corner, corner + QVector3D{6 + up_to(1), 6 + up_to(8), 6 + up_to(1)}});
    }
    for (int crate = 0; crate < crate_count; crate++) {
        const QVector3D corner{up_to(80) - 40, 0, up_to(80) - 40};
        boxes.push_back({corner, corner + QVector3D(0.6F, 0.6F, 0.6F)});
    }
    return boxes;
}

/* The camera walks down a street while it turns and looks up, and then cuts to the next street. */
QMatrix4x4 camera_at(const QRhi &rhi, int frame)
{
    const int street = frame / frames_per_street;
    const auto step = float(frame % frames_per_street);
    QMatrix4x4 world_to_clip = rhi.clipSpaceCorrMatrix();
    world_to_clip.perspective(60, float(size.width()) / float(size.height()), 0.1F, 200);
    world_to_clip.rotate(5 - step, 1, 0, 0);
    world_to_clip.rotate(4 * step - 30, 0, 1, 0);
    world_to_clip.translate(float(10 - 10 * street), -1.7F, step - 42);
    return world_to_clip;
}

/* A box is left out if all of its corners lie beyond the same side of the frustum. */
std::vector<uint32_t> in_frustum(const std::vector<Box> &boxes, const QMatrix4x4 &world_to_clip)
{
    std::vector<uint32_t> indices;
    for (uint32_t i = 0; i < boxes.size(); i++) {
        bool is_inside = true;
        for (int side = 0; side < 4; side++) {
            const QVector4D plane =
                world_to_clip.row(3) + (side % 2 ? 1.0F : -1.0F) * world_to_clip.row(side / 2);
            QVector4D innermost(0, 0, 0, 1);
            for (int axis = 0; axis < 3; axis++)
                innermost[axis] = plane[axis] > 0 ? boxes[i].max[axis] : boxes[i].min[axis];
            is_inside = is_inside && QVector4D::dotProduct(plane, innermost) >= 0;
        }
        if (is_inside)
            indices.push_back(i);
    }
    return indices;
}

struct Walk {
    std::vector<QByteArray> pictures;
    size_t draws = 0;
};

/* `draw` records a frame, and returns its number of draws. */
template <class Draw> Walk walk(QRhi &rhi, BoxRenderer &renderer, Draw draw)
{
    Walk result;
    for (int frame = 0; frame < frame_count; frame++) {
        QRhiCommandBuffer *commands = nullptr;
        if (rhi.beginOffscreenFrame(&commands) != QRhi::FrameOpSuccess)
            qFatal("QRhi cannot begin a frame");
        const QMatrix4x4 camera = camera_at(rhi, frame);
        renderer.set_camera(*commands, camera);
        result.draws += draw(*commands, camera);
        QRhiReadbackResult picture;
        renderer.read_picture(*commands, picture);
        if (rhi.endOffscreenFrame() != QRhi::FrameOpSuccess || picture.data.isEmpty())
            qFatal("QRhi cannot end a frame");
        result.pictures.push_back(picture.data);
    }
    return result;
}

Walk walk_plainly(QRhi &rhi, const std::vector<Box> &boxes)
{
    BoxRenderer renderer(rhi, size, boxes);
    return walk(rhi, renderer, [&](QRhiCommandBuffer &commands, const QMatrix4x4 &camera) {
        const std::vector<uint32_t> drawn = in_frustum(boxes, camera);
        renderer.draw(commands, drawn);
        return drawn.size();
    });
}

/* A pre-pass draws what the last frame saw, and the main pass all that this leaves visible. It
 * starts afresh, because Qt 6.4 gives depth that it should preserve an undefined layout. */
Walk walk_with_culling(QVulkanInstance &instance, QRhi &rhi, const std::vector<Box> &boxes)
{
    BoxRenderer renderer(rhi, size, boxes);
    QtCuller culler(instance, rhi, renderer.depth_texture());
    std::vector<uint32_t> visible;
    return walk(rhi, renderer, [&](QRhiCommandBuffer &commands, const QMatrix4x4 &camera) {
        const size_t occluders = visible.size();
        renderer.draw(commands, visible);
        visible = culler.visible(commands, camera, boxes);
        renderer.draw(commands, visible);
        return occluders + visible.size();
    });
}

int validation_messages = 0;

bool count_message(VkDebugReportFlagsEXT /*flags*/, VkDebugReportObjectTypeEXT /*type*/,
                   uint64_t /*object*/, size_t /*location*/, int32_t /*code*/,
                   const char * /*layer*/, const char * /*message*/)
{
    validation_messages++;
    return false;
}

int fail(const char *message)
{
    std::fprintf(stderr, "qt-host: %s\n", message);
    return 1;
}
} // namespace

int main(int argc, char **argv)
{
    const QGuiApplication application(argc, argv);
    QVulkanInstance instance;
    instance.setApiVersion({1, 1});
    instance.setLayers({validation_layer});
    instance.setExtensions(QRhiVulkanInitParams::preferredInstanceExtensions());
    QRhiVulkanInitParams parameters;
    parameters.inst = &instance;
    std::unique_ptr<QRhi> rhi(instance.create() ? QRhi::create(QRhi::Vulkan, &parameters)
                                                : nullptr);
    if (!rhi)
        return fail("QRhi finds no Vulkan 1.1 device");
    instance.installDebugOutputFilter(count_message);
    std::printf("Qt %s on %s\n", qVersion(), rhi->driverInfo().deviceName.constData());

    const std::vector<Box> boxes = generate_town();
    const Walk plain = walk_plainly(*rhi, boxes);
    const int plain_messages = std::exchange(validation_messages, 0);
    const Walk culled = walk_with_culling(instance, *rhi, boxes);
    /* Whatever libhiz had leaked would be reported with the device's end. */
    rhi.reset();

    int wrong = 0;
    for (int frame = 0; frame < frame_count; frame++)
        wrong += plain.pictures[frame] != culled.pictures[frame];
    std::printf(
        "%d frames, %d with wrong depth; in a mean frame, %zu draws for %zu in the frustum\n",
        frame_count, wrong, culled.draws / frame_count, plain.draws / frame_count);
    if (instance.layers().contains(validation_layer))
        std::printf("validation messages: %d without libhiz, %d with it\n", plain_messages,
                    validation_messages);
    if (wrong)
        return fail("culling changed the depth");
    if (std::ranges::adjacent_find(plain.pictures) != plain.pictures.end())
        return fail("the picture stood still while the camera moved");
    if (validation_messages)
        return fail("the validation layer complained");
    return 2 * culled.draws <= plain.draws ? 0 : fail("culling saved too little");
}
