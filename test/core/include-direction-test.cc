// SPDX-License-Identifier: GPL-2.0-only

#include "support/files.h"

#include <map>
#include <ranges>
#include <set>

namespace support
{

namespace
{

namespace fs = std::filesystem;
using Graph = std::map<std::string, std::set<std::string>>;

/// Which directories of the module include which others, by their relative paths.
Graph
ReadIncludeGraph()
{
    const fs::path root = SOURCE_DIR "/contrib/cognitive-rl";
    std::map<fs::path, std::string> directories;
    std::map<std::string, std::string> directoryByName;
    for (const fs::path& file : fs::recursive_directory_iterator(root))
    {
        const std::string directory = file.parent_path().lexically_relative(root);
        if ((file.extension() == ".h" || file.extension() == ".cc") && directory != "examples" &&
            directory != "test")
        {
            directories[file] = directory;
            EXPECT_TRUE(directoryByName.emplace(file.filename(), directory).second)
                << file << ": public headers are flat, so file names must be unique";
        }
    }
    Graph graph;
    for (const auto& [file, directory] : directories)
    {
        std::ifstream lines(file);
        for (std::string line; std::getline(lines, line);)
        {
            if (line.starts_with("#include \""))
            {
                const fs::path header = line.substr(10, line.rfind('"') - 10);
                const auto own = directoryByName.find(header.filename());
                graph[directory].insert(own == directoryByName.end() ? "ns-3" : own->second);
            }
            else if (line.starts_with("#include <ATen") || line.starts_with("#include <torch"))
            {
                graph[directory].insert("LibTorch");
            }
        }
        graph[directory].erase(directory);
    }
    return graph;
}

std::set<std::string>
FindReachable(const Graph& graph, const std::string& start)
{
    std::set<std::string> reached;
    for (std::vector<std::string> pending{start}; !pending.empty();)
    {
        const auto edges = graph.find(pending.back());
        pending.pop_back();
        for (const std::string& next :
             edges == graph.end() ? std::set<std::string>() : edges->second)
        {
            if (reached.insert(next).second)
            {
                pending.push_back(next);
            }
        }
    }
    return reached;
}

TEST(Includes, FollowTheDocumentedDirection)
{
    // As in doc/architecture.md. A layer may include whatever it reaches.
    const Graph layers{{"app", {"helper", "env"}},
                       {"agent", {"env", "learn"}},
                       {"helper", {"scenario"}},
                       {"env", {"scenario"}},
                       {"scenario", {"analysis"}},
                       {"analysis", {"model", "io"}},
                       {"model", {"core"}},
                       {"io", {"core"}},
                       {"core", {"ns-3"}},
                       {"learn", {"LibTorch"}}};
    const auto getLayer = [](const std::string& directory) {
        return directory.substr(0, directory.find('/'));
    };
    const Graph graph = ReadIncludeGraph();
    ASSERT_TRUE(graph.at("env").contains("scenario"));
    for (const auto& [from, targets] : graph)
    {
        for (const std::string& to : targets)
        {
            EXPECT_TRUE(getLayer(from) == getLayer(to) ||
                        FindReachable(layers, getLayer(from)).contains(getLayer(to)))
                << from << " includes " << to;
        }
    }
}

TEST(Includes, FormNoCycleBetweenDirectories)
{
    const Graph graph = ReadIncludeGraph();
    for (const std::string& directory : graph | std::views::keys)
    {
        EXPECT_FALSE(FindReachable(graph, directory).contains(directory)) << directory;
    }
}

} // namespace

} // namespace support
