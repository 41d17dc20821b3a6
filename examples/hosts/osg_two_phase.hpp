/* Draws a render bin in two phases: what was visible last frame, and then what that leaves open. */
#ifndef EXAMPLES_HOSTS_OSG_TWO_PHASE_HPP
#define EXAMPLES_HOSTS_OSG_TWO_PHASE_HPP

#include "osg_culler.hpp"

#include <osgUtil/RenderStage>
#include <unordered_set>

class TwoPhaseDraw : public osgUtil::RenderBin::DrawCallback
{
public:
    size_t leaf_count = 0, draw_count = 0;

    /* Sends the opaque drawables under `node` to a bin that this draws. */
    void attach_to(osg::Node &node)
    {
        const osg::ref_ptr<osgUtil::RenderBin> bin = new osgUtil::RenderBin;
        bin->setDrawCallback(this);
        osgUtil::RenderBin::addRenderBinPrototype("TwoPhaseBin", bin);
        node.getOrCreateStateSet()->setRenderBinDetails(0, "TwoPhaseBin");
    }

    void drawImplementation(osgUtil::RenderBin *bin, osg::RenderInfo &info,
                            osgUtil::RenderLeaf *&previous) override
    {
        auto &nested = bin->getRenderBinList();
        auto next = nested.begin();
        for (; next != nested.end() && next->first < 0; ++next)
            next->second->draw(info, previous);
        draw_leaves(*bin, info, previous);
        for (; next != nested.end(); ++next)
            next->second->draw(info, previous);
    }

private:
    void draw_leaves(osgUtil::RenderBin &bin, osg::RenderInfo &info, osgUtil::RenderLeaf *&previous)
    {
        const auto draw = [&](osgUtil::RenderLeaf *leaf) {
            leaf->render(info, std::exchange(previous, leaf));
            draw_count++;
        };
        bin.copyLeavesFromStateGraphListToRenderLeafList();
        leaf_count += bin.getRenderLeafList().size();

        /* OSG's next frame waits until every dynamic leaf is drawn, so those are never culled. */
        osgUtil::RenderBin::RenderLeafList tested;
        for (osgUtil::RenderLeaf *leaf : bin.getRenderLeafList()) {
            const bool is_tested =
                !leaf->_dynamic && (tested.empty() || leaf->_projection == tested[0]->_projection);
            if (is_tested)
                tested.push_back(leaf);
            if (!is_tested || was_visible.count(leaf->getDrawable()))
                draw(leaf);
        }
        if (tested.empty())
            return;

        if (!culler)
            culler.emplace();
        const osg::Viewport &area = *bin.getStage()->getViewport();
        const std::array viewport{uint32_t(area.x()), uint32_t(area.y()), uint32_t(area.width()),
                                  uint32_t(area.height())};
        const auto drawn = std::exchange(was_visible, {});
        for (const uint32_t i : culler->visible(tested, viewport)) {
            was_visible.insert(tested[i]->getDrawable());
            if (!drawn.count(tested[i]->getDrawable()))
                draw(tested[i]);
        }
    }

    std::optional<Culler> culler;
    std::unordered_set<const osg::Drawable *> was_visible;
};

#endif
