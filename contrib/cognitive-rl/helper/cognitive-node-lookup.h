// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/node.h"
#include "ns3/object.h"

namespace ns3::cognitive
{

/**
 * While it exists, "/NodeList" in a Config path holds only the selected node.
 *
 * ns-3 resolves such a path in time quadratic in the number of nodes, so a helper that connects one
 * path per node, as FlowMonitor's does, takes cubic time.
 */
class SingleNodeLookup
{
  public:
    SingleNodeLookup();
    SingleNodeLookup(const SingleNodeLookup&) = delete;
    SingleNodeLookup& operator=(const SingleNodeLookup&) = delete;
    ~SingleNodeLookup();

    void Select(const Ptr<Node>& node);

  private:
    class Root;

    Ptr<Root> m_root;
    Ptr<Object> m_nodeList;
};

} // namespace ns3::cognitive
