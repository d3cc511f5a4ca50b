// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-node-lookup.h"

#include "ns3/config.h"
#include "ns3/object-map.h"

#include <map>

namespace ns3::cognitive
{

class SingleNodeLookup::Root : public Object
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::CognitiveSingleNodeList")
                                .SetParent<Object>()
                                .AddAttribute("NodeList",
                                              "The selected node",
                                              ObjectMapValue(),
                                              MakeObjectMapAccessor(&Root::nodes),
                                              MakeObjectMapChecker<Node>());
        return tid;
    }

    std::map<uint32_t, Ptr<Node>> nodes;
};

SingleNodeLookup::SingleNodeLookup()
    : m_root(CreateObject<Root>())
{
    for (size_t i = 0; i < Config::GetRootNamespaceObjectN(); ++i)
    {
        if (Config::GetRootNamespaceObject(i)->GetInstanceTypeId().GetName() == "ns3::NodeListPriv")
        {
            m_nodeList = Config::GetRootNamespaceObject(i);
        }
    }
    if (m_nodeList)
    {
        Config::UnregisterRootNamespaceObject(m_nodeList);
        Config::RegisterRootNamespaceObject(m_root);
    }
}

SingleNodeLookup::~SingleNodeLookup()
{
    if (m_nodeList)
    {
        Config::UnregisterRootNamespaceObject(m_root);
        Config::RegisterRootNamespaceObject(m_nodeList);
    }
}

void
SingleNodeLookup::Select(const Ptr<Node>& node)
{
    m_root->nodes = {{node->GetId(), node}};
}

} // namespace ns3::cognitive
