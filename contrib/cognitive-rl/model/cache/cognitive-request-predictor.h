// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-cache-policy.h"

namespace ns3::cognitive
{

/**
 * A cache policy for request traces, whose popularity is non-stationary.
 *
 * Files rank by an exponentially decayed request count. If the latest requests repeat an earlier
 * sequence, the files that followed that sequence rank first.
 */
class RequestPredictor final : public CachePolicy
{
  public:
    RequestPredictor(uint32_t files, uint32_t cacheSize);

    bool RecordRequest(FileId file) override;

    void AppendRankedFiles(std::vector<FileId>& files) const override;

  private:
    struct Request
    {
        FileId file;
        int64_t previous; ///< Index of the previous request for the file, or -1.
    };

    const Request& GetRequest(int64_t index) const;
    bool IsSequenceRepeat(int64_t index) const;

    uint32_t m_cacheSize;
    /// Scores are log2 of counts in which later requests weigh more, so no decay pass is needed.
    TopKFiles<double> m_top;
    std::vector<int64_t> m_last;    ///< Per file: the index of its last request, or -1.
    std::vector<Request> m_history; ///< A ring buffer.
    int64_t m_requestCount = 0;
};

} // namespace ns3::cognitive
