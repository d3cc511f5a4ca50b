// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-ppo-scheduler.h"
#include "ns3/cognitive-registry.h"
#include "ns3/cognitive-torch-network.h"

#include <concepts>

namespace ns3::cognitive
{

using learn::PpoOutput;

/**
 * Registers `ppo` with a user's actor and critic as a scheduler of every scenario. Define one at
 * namespace scope, and link cognitive-rl::torch.
 *
 * Module derives from torch::nn::Module, is constructed from `const Spaces&`, and has
 * `PpoOutput forward(torch::Tensor observations)`. A recurrent one has a member `stateSize` and
 * `PpoOutput forward(torch::Tensor observations, torch::Tensor states)` instead.
 */
template <std::derived_from<torch::nn::Module> Module>
class TorchPpo
{
  public:
    /// @param name For --scheduler, and stored in the policy files.
    explicit TorchPpo(const std::string& name)
    {
        const SchedulerName registration(ANY_SCENARIO, name, Scheduler::Register(name));
    }

  private:
    class Scheduler : public PpoScheduler
    {
      public:
        static TypeId Register(const std::string& name)
        {
            static TypeId tid = MakeTypeId<Scheduler, PpoScheduler>("TorchPpo-" + name);
            return tid;
        }

        static TypeId GetTypeId()
        {
            return Register("");
        }

      private:
        std::unique_ptr<learn::PpoNetwork> CreateNetwork(const Spaces& spaces,
                                                         uint64_t seed,
                                                         const Policy* saved) const override
        {
            return learn::CreateTorchNetwork([&] { return CreateModule(spaces); },
                                             m_maxGradientNorm,
                                             seed,
                                             saved);
        }
    };

    static learn::PpoModule CreateModule(const Spaces& spaces)
    {
        const auto module = std::make_shared<Module>(spaces);
        learn::PpoModule result{module,
                                {},
                                std::ssize(spaces.observationNames),
                                static_cast<int64_t>(spaces.outputCount)};
        if constexpr (requires { module->stateSize; })
        {
            result.stateSize = module->stateSize;
            result.forward = [module](const at::Tensor& observations, const at::Tensor& states) {
                return module->forward(observations, states);
            };
        }
        else
        {
            result.forward = [module](const at::Tensor& observations,
                                      const at::Tensor& /*states*/) {
                return module->forward(observations);
            };
        }
        return result;
    }
};

} // namespace ns3::cognitive
