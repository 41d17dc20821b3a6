/* A town of houses and crates, each under a transform of its own. Y is up. */
#ifndef EXAMPLES_HOSTS_OSG_TOWN_HPP
#define EXAMPLES_HOSTS_OSG_TOWN_HPP

#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>

#include <random>

/* Each line is an eye and its target, as in a cameras file. */
inline constexpr const char *town_cameras = "0.5 1.7 44    -6 2 0\n"
                                            "-43 2.5 -9     0 1 5\n"
                                            " 10 1.7 10    30 2 -20\n";

inline osg::Drawable *add_box(osg::Group &parent, const osg::Vec3d &centre, const osg::Vec3 &size,
                              double turn = 0)
{
    auto *box = new osg::ShapeDrawable(new osg::Box({}, size.x(), size.y(), size.z()));
    auto *placed = new osg::MatrixTransform(osg::Matrixd::rotate(turn, osg::Y_AXIS) *
                                            osg::Matrixd::translate(centre));
    placed->addChild(box);
    parent.addChild(placed);
    return box;
}

inline osg::ref_ptr<osg::Node> generate_town()
{
    std::minstd_rand random(1);
    const auto between = [&](float low, float high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    const osg::ref_ptr<osg::Group> town = new osg::Group;
    add_box(*town, {0, -0.5, 0}, {100, 1, 100});
    for (int x = -35; x <= 35; x += 10) {
        for (int z = -35; z <= 35; z += 10) {
            const osg::Vec3 size{between(6, 8), between(6, 14), between(6, 8)};
            add_box(*town, osg::Vec3d(x, size.y() / 2, z), size, between(-0.1F, 0.1F));
        }
    }
    for (int i = 0; i < 800; i++) {
        const osg::Vec3d centre{between(-40, 40), 0.3, between(-40, 40)};
        osg::Drawable *crate = add_box(*town, centre, {0.6F, 0.6F, 0.6F}, between(0, 3));
        /* OSG treats dynamic and transparent drawables apart, so the town has a few of each. */
        if (i % 100 == 0)
            crate->setDataVariance(osg::Object::DYNAMIC);
        if (i % 100 == 1)
            crate->getOrCreateStateSet()->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
    }
    return town;
}

#endif
