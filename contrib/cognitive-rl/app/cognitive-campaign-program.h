// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-campaign.h"
#include "ns3/cognitive-command.h"
#include "ns3/cognitive-slurm-job.h"

namespace ns3::cognitive
{

/// A command that executes a Campaign locally or on Slurm, resumes it, and reports failed runs.
class CampaignProgram : public Command
{
  protected:
    /// `self` starts `cognitive-rl`.
    CampaignProgram(std::string name, const std::string& usage, std::string self);

    /// Checks the options, and adds the runs to m_campaign.
    virtual void Plan() = 0;
    /// Writes the tables and the report from whichever runs finished.
    virtual nlohmann::ordered_json CollectResults(const OutputDirectory& directory) = 0;

    CampaignTarget GetScenarioTarget(const std::string& scenario) const;

    Campaign m_campaign;
    uint64_t m_jobs;
    std::vector<std::string> m_failures;

  private:
    void Prepare() final;
    nlohmann::ordered_json Execute(const OutputDirectory& directory) final;
    void CheckCompletion() const final;
    void CheckEarlierCampaign();

    std::string m_self;
    bool m_resume = false;
    bool m_restarts = false;
    bool m_slurm = false;
    std::string m_sbatch;
    SbatchOptions m_sbatchOptions;
};

} // namespace ns3::cognitive
