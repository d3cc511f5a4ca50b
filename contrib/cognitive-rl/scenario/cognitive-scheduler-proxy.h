// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scheduler.h"

#include <string>

namespace ns3::cognitive
{

/// A second base class for a learner that forwards to one of several architectures.
class SchedulerProxy
{
  public:
    virtual ~SchedulerProxy() = default;

    /// @param name A scheduler's short name.
    virtual bool HasArchitecture(const std::string& name) const = 0;

    /// @return Null until an attribute, a policy file or a training has selected one.
    virtual Ptr<LearningScheduler> GetDelegate() const = 0;
};

} // namespace ns3::cognitive
