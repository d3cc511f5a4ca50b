// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "batched-learner.h"

namespace ns3::cognitive::learn
{

/// One learner's connection to a BatchedLearner: a private one, or that of ServeBatch.
class UpdateChannel
{
  public:
    enum class Request : uint8_t
    {
        NONE,
        UPLOAD,
        DOWNLOAD,
        PARTIAL_UPDATE,
        FULL_UPDATE,
        CLOSE
    };

    /// The arrays that UpdateSpec describes.
    struct Buffers
    {
        float* input;
        float* output;
        float* state;
    };

    static std::unique_ptr<UpdateChannel> Open(const std::string& name,
                                               const UpdateSpec& spec,
                                               const std::string& device);
    virtual ~UpdateChannel() = default;

    virtual Buffers GetBuffers() const = 0;
    /// The buffers must not be accessed between Post and Wait.
    virtual void Post(Request request) = 0;
    virtual void Wait() = 0;
};

} // namespace ns3::cognitive::learn
