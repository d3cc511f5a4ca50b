// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-layout-file.h"

#include "ns3/cognitive-csv-reader.h"

#include <algorithm>
#include <optional>
#include <set>

namespace ns3::cognitive
{

namespace
{

constexpr double MAX_COORDINATE_M = 1e7;

class LayoutParser
{
  public:
    LayoutParser(const CsvFile& table, const std::map<Role, UserProfile>& defaults)
        : m_table(table),
          m_defaults(defaults)
    {
    }

    void Add(const CsvRow& row)
    {
        if (m_columns.empty())
        {
            ReadHeader(row);
            return;
        }
        if (row.cells.size() > m_width)
        {
            throw row.MakeError(
                "{} columns, but the header has {} (a decimal comma without quotes?)",
                row.cells.size(),
                m_width);
        }
        const std::string role = NormalizeHeading(GetCell(row, "role"));
        if (role == "pbs" || role == "cbs")
        {
            std::optional<Vector>& station = role == "pbs" ? m_pbs : m_cbs;
            if (station)
            {
                throw row.MakeError("a second {}; a cell has one", role);
            }
            station = ReadPosition(row);
            return;
        }
        if (role == "iot_tx" || role == "iot_rx")
        {
            std::vector<Vector>& positions = role == "iot_tx" ? m_transmitters : m_receivers;
            if (positions.size() == MAX_PAIRS)
            {
                throw row.MakeError("more than the limit of {} IoT pairs", MAX_PAIRS);
            }
            positions.push_back(ReadPosition(row));
            return;
        }
        const auto known = std::ranges::find_if(m_defaults, [&](const auto& entry) {
            return ToString(entry.first) == role;
        });
        if (known == m_defaults.end())
        {
            throw row.MakeError("role is {}, not pbs, cbs, pu, embb or urllc, nor iot-tx or iot-rx",
                                Quote(GetCell(row, "role")));
        }
        auto& users = known->first == Role::PU ? m_file.layout.pus : m_file.layout.sus;
        if (users.size() == MAX_USERS)
        {
            throw row.MakeError("more than the limit of {} PUs or SUs", MAX_USERS);
        }
        users.push_back({ReadPosition(row), ReadProfile(row, known->second)});
    }

    LayoutFile Finish(const std::string& path)
    {
        if (m_columns.empty())
        {
            throw Error("{}: no header with the columns role, x and y", path);
        }
        if (!m_pbs || !m_cbs)
        {
            throw Error("{}: no row with the role {}", path, m_pbs ? "cbs" : "pbs");
        }
        if (m_file.layout.sus.empty() && m_transmitters.empty())
        {
            throw Error("{}: no row with the role embb or urllc, and no IoT pair", path);
        }
        // A cell of under 1 m that lies away from the origin is a longitude and a latitude.
        const double extent = std::max(m_max.x - m_min.x, m_max.y - m_min.y);
        const double offset = std::max(std::abs(m_max.x), std::abs(m_max.y));
        if (!m_scales.contains("x") && extent > 0 && extent < 1 && offset > 1 && offset <= 360)
        {
            throw Error("{}: all nodes lie within {:.2g} of ({:g}, {:g}), which looks like "
                        "degrees; project x and y to metres, or head the columns 'x (m)' and 'y "
                        "(m)' if they are metres",
                        path,
                        extent,
                        m_pbs->x,
                        m_pbs->y);
        }
        if (m_transmitters.size() != m_receivers.size())
        {
            throw Error("{}: {} iot-tx rows, but {} iot-rx rows",
                        path,
                        m_transmitters.size(),
                        m_receivers.size());
        }
        for (size_t i = 0; i < m_transmitters.size(); ++i)
        {
            m_file.layout.pairs.push_back({m_transmitters[i], m_receivers[i]});
        }
        m_file.layout.pbs = *m_pbs;
        m_file.layout.cbs = *m_cbs;
        return m_file;
    }

  private:
    /// @return The column's name. A coordinate's unit is removed, and recorded in m_scales.
    std::string ParseHeading(const CsvRow& row, const std::string& heading)
    {
        static const std::map<std::string, double> SCALES{{"m", 1},
                                                          {"metres", 1},
                                                          {"meters", 1},
                                                          {"km", 1e3}};
        std::string name = NormalizeHeading(heading);
        const size_t end = std::min(name.find('_'), name.size());
        std::string axis = name.substr(0, end) == "height" ? "z" : name.substr(0, end);
        if (axis != "x" && axis != "y" && axis != "z")
        {
            return name;
        }
        if (end == name.size())
        {
            return axis;
        }
        if (const auto scale = SCALES.find(name.substr(end + 1)); scale != SCALES.end())
        {
            m_scales[axis] = scale->second;
            return axis;
        }
        if (heading.find_first_of("([") != std::string::npos)
        {
            throw row.MakeError(
                "the column {} is not in m or km; convert it, and project degrees to metres",
                Quote(heading));
        }
        return name;
    }

    /// Rows above the one that has the heading "role" are titles.
    void ReadHeader(const CsvRow& row)
    {
        const std::vector<std::string> headings = m_table.GetHeadings(row);
        if (!std::ranges::contains(headings, "role", NormalizeHeading))
        {
            return;
        }
        m_width = headings.size();
        for (size_t column = 0; column < m_width; ++column)
        {
            static const std::set<std::string> NAMES{"role", "x", "y", "z"};
            const std::string name = ParseHeading(row, headings[column]);
            if (!NAMES.contains(name) &&
                !std::ranges::contains(PROFILE_COLUMNS, name, &ProfileColumn::name))
            {
                m_file.ignoredColumns.push_back(headings[column]);
            }
            else if (!m_columns.emplace(name, column).second)
            {
                throw row.MakeError("two columns are named {}", name);
            }
        }
        if (!m_columns.contains("x") || !m_columns.contains("y"))
        {
            throw row.MakeError(
                "the header needs the columns role, x and y, in metres and not in degrees");
        }
    }

    std::string GetCell(const CsvRow& row, const std::string& name) const
    {
        return m_columns.contains(name) ? row.GetCell(m_columns.at(name)) : "";
    }

    double ReadNumber(const CsvRow& row, const std::string& name, double min, double max) const
    {
        const double value = row.GetNumber(m_columns.at(name), name);
        if (value < min || value > max)
        {
            throw row.MakeError("{} is {:g}, outside {:g} to {:g}", name, value, min, max);
        }
        return value;
    }

    double ReadCoordinate(const CsvRow& row, const std::string& axis) const
    {
        const double scale = m_scales.contains(axis) ? m_scales.at(axis) : 1;
        return scale * ReadNumber(row, axis, -MAX_COORDINATE_M / scale, MAX_COORDINATE_M / scale);
    }

    Vector ReadPosition(const CsvRow& row)
    {
        const Vector position{ReadCoordinate(row, "x"),
                              ReadCoordinate(row, "y"),
                              GetCell(row, "z").empty() ? 0 : ReadCoordinate(row, "z")};
        m_min = {std::min(m_min.x, position.x), std::min(m_min.y, position.y), 0};
        m_max = {std::max(m_max.x, position.x), std::max(m_max.y, position.y), 0};
        return position;
    }

    UserProfile ReadProfile(const CsvRow& row, UserProfile profile) const
    {
        for (const ProfileColumn& column : PROFILE_COLUMNS)
        {
            if (!GetCell(row, column.name).empty())
            {
                profile.*column.field =
                    column.unit * ReadNumber(row, column.name, column.min, column.max);
            }
        }
        return profile;
    }

    const CsvFile& m_table;
    const std::map<Role, UserProfile>& m_defaults;
    std::map<std::string, double> m_scales; ///< To m, for the coordinates whose heading has a unit.
    Vector m_min{HUGE_VAL, HUGE_VAL, 0};
    Vector m_max{-HUGE_VAL, -HUGE_VAL, 0};
    std::map<std::string, size_t> m_columns;
    size_t m_width = 0;
    std::optional<Vector> m_pbs;
    std::optional<Vector> m_cbs;
    std::vector<Vector> m_transmitters;
    std::vector<Vector> m_receivers;
    LayoutFile m_file;
};

} // namespace

LayoutFile
ReadLayout(const std::string& path, const std::map<Role, UserProfile>& defaults)
{
    const CsvFile table(path);
    LayoutParser parser(table, defaults);
    table.ForEachRow([&](const CsvRow& row) { parser.Add(row); });
    return parser.Finish(path);
}

} // namespace ns3::cognitive
