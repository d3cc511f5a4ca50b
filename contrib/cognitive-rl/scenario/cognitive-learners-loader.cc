// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-learners-loader.h"

#include "ns3/cognitive-registry.h"

#include <dlfcn.h>
#include <filesystem>

namespace ns3::cognitive
{

std::string
LoadLearners()
{
    if (LearningBackend::Get().configure)
    {
        return "";
    }
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&LoadLearners), &self);
    const auto path =
        std::filesystem::path(self.dli_fname).replace_filename("libcognitive-rl-agent.so");
    return dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL) != nullptr ? "" : dlerror();
}

} // namespace ns3::cognitive
