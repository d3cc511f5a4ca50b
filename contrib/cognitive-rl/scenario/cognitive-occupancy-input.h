// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-occupancy.h"
#include "ns3/cognitive-primary-activity.h"

#include <optional>

namespace ns3::cognitive
{

class CsvFile;

/// Converts a 0/1 table or a spectrum capture to a scenario's primary activity.
class OccupancyInput : public Object
{
  public:
    /// The primary activity and the properties of its source.
    struct Result
    {
        Ptr<PrimaryActivity> activity;
        uint32_t channels;
        double busyRatio; ///< Ratio of busy cells in the training part.
    };

    static TypeId GetTypeId();

    /// @param path The file; an empty path yields no result.
    /// @param channels Channel count of a capture. A table defines its own.
    /// @param[out] notes Receives a description of the input, for the report.
    std::optional<Result> Load(const std::string& path,
                               uint32_t channels,
                               std::vector<std::string>& notes) const;

    /// Loads the zero-based `channel` only. Consecutive evaluation episodes, of `episodeSlots`
    /// slots each, replay consecutive rows.
    std::optional<Result> LoadOneChannel(const std::string& path,
                                         uint32_t channel,
                                         uint32_t episodeSlots,
                                         std::vector<std::string>& notes) const;

  private:
    std::optional<Occupancy> Read(const std::string& path,
                                  uint32_t channels,
                                  std::vector<std::string>& notes) const;
    Occupancy ReadCapture(const CsvFile& file,
                          uint32_t channels,
                          std::vector<std::string>& notes) const;
    Result Replay(Occupancy occupancy,
                  uint32_t episodeSlots,
                  std::vector<std::string>& notes) const;

    std::string m_range;
    std::string m_thresholdDb;
    double m_marginDb = 0;
    uint32_t m_sweepSlots = 0;
    bool m_flip = false;
    bool m_fitMarkov = false;
};

} // namespace ns3::cognitive
