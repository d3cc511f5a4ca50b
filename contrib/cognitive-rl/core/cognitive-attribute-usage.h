// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/type-id.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ns3::cognitive
{

/// Why a setting has no effect on a run.
struct UnusedSetting
{
    enum class Kind
    {
        DEFAULT,    ///< It does not apply, but has its initial value.
        IGNORED,    ///< It does not apply to this run, though it may to others of a campaign.
        OVERRIDDEN, ///< The run uses a different value.
    };

    std::string reason;
    Kind kind = Kind::IGNORED;
};

/// Which attribute defaults and global values a run reads, so that a command can refuse the others.
class AttributeUsage
{
  public:
    /// The run creates objects of `type` from the defaults of its attributes and its parents'.
    AttributeUsage& Add(TypeId type);
    void AddGlobals(const std::vector<std::string>& names);

    /// Attributes of the type last added that do not apply to this run; all if `attributes` is
    /// empty.

    AttributeUsage& IgnoreIf(bool condition,
                             const std::vector<std::string>& attributes,
                             const std::string& reason);

    /// IgnoreIf for all of the last type's attributes but `attributes`.
    AttributeUsage& IgnoreAllExcept(bool condition,
                                    const std::vector<std::string>& attributes,
                                    const std::string& reason);

    /// Attributes of the type last added for which the run uses a different value.

    AttributeUsage& OverrideIf(bool condition,
                               const std::vector<std::string>& attributes,
                               const std::string& reason);

    /// Adds the classes that the TypeId attributes in use name.
    void AddReferencedTypes();

    /// @param name An attribute's full name, or a global value's name.
    std::optional<UnusedSetting> FindUnused(const std::string& name) const;

    /// @return The full names of the added types' attributes, used or not.
    std::set<std::string> ListAttributes() const;

  private:
    struct Entry
    {
        TypeId::AttributeInformation attribute;
        std::optional<UnusedSetting> unused;
    };

    /// Per added type, by full name. An attribute is in use if any type uses it.
    std::vector<std::map<std::string, Entry>> m_types;
    std::set<std::string> m_globals;
    bool m_hasUserClass = false;
};

} // namespace ns3::cognitive
