// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/boolean.h"
#include "ns3/cognitive-error.h"
#include "ns3/double.h"
#include "ns3/object-factory.h"
#include "ns3/object.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <functional>
#include <map>

namespace ns3::cognitive
{

/// Registers "ns3::cognitive::NAME" in the module's group, with a constructor if Class has a public
/// default one.
template <typename Class, typename Parent>
TypeId
MakeTypeId(const std::string& name)
{
    TypeId type = TypeId("ns3::cognitive::" + name).SetParent<Parent>().SetGroupName("CognitiveRl");
    if constexpr (std::is_default_constructible_v<Class>)
    {
        type.AddConstructor<Class>();
    }
    return type;
}

/// @throws Error unless `type` is a subclass of Base with a constructor.
template <typename Base>
Ptr<Base>
CreateSubclass(TypeId type)
{
    if ((type != Base::GetTypeId() && !type.IsChildOf(Base::GetTypeId())) || !type.HasConstructor())
    {
        throw Error("{} is not a subclass of {} with a constructor",
                    type.GetName(),
                    Base::GetTypeId().GetName());
    }
    ObjectFactory factory;
    factory.SetTypeId(type);
    return factory.Create<Base>();
}

/// Declares attributes in one call each. Unlike ns-3's accessors, it also reaches nested members.
/// The calls chain, and the result converts to the TypeId.
template <typename Owner>
class AttributeBuilder
{
  public:
    /// A pointer to a member, or a function that returns a reference to a nested one.
    template <typename Type>
    using Field = std::function<Type&(Owner&)>;

    /// Serialized values by attribute name.
    using Initials = std::map<std::string, std::string>;

    template <typename Type>
    struct Range
    {
        Type initial;
        Type min;
        Type max;
    };

    /// @param type The TypeId that receives the attributes.
    /// @param initials Overrides of the declarations' initial values.
    explicit AttributeBuilder(TypeId type, Initials initials = {})
        : m_type(type),
          m_initials(std::move(initials))
    {
    }

    operator TypeId() const
    {
        return m_type;
    }

    AttributeBuilder& Add(const std::string& name,
                          const std::string& help,
                          const AttributeValue& initial,
                          const Ptr<const AttributeAccessor>& accessor,
                          const Ptr<const AttributeChecker>& checker)
    {
        const auto text = m_initials.find(name);
        const Ptr<const AttributeValue> value =
            text == m_initials.end() ? initial.Copy()
                                     : checker->CreateValidValue(StringValue(text->second));
        m_type.AddAttribute(name, help, *value, accessor, checker);
        return *this;
    }

    /// The field stores the attribute's value times `unit`.
    AttributeBuilder& AddDouble(const std::string& name,
                                const std::string& help,
                                Range<double> range,
                                Field<double> field,
                                double unit = 1)
    {
        return Add(name,
                   help,
                   DoubleValue(range.initial),
                   Create<Accessor<DoubleValue, double>>(field, unit),
                   MakeDoubleChecker<double>(range.min, range.max));
    }

    AttributeBuilder& AddInteger(const std::string& name,
                                 const std::string& help,
                                 Range<uint32_t> range,
                                 Field<uint32_t> field)
    {
        return Add(name,
                   help,
                   UintegerValue(range.initial),
                   Create<Accessor<UintegerValue, uint32_t>>(field),
                   MakeUintegerChecker<uint32_t>(range.min, range.max));
    }

    /// The initial value is false.
    AttributeBuilder& AddBool(const std::string& name, const std::string& help, Field<bool> field)
    {
        const auto accessor = Create<Accessor<BooleanValue, bool>>(field);
        return Add(name, help, BooleanValue(false), accessor, MakeBooleanChecker());
    }

    AttributeBuilder& AddString(const std::string& name,
                                const std::string& help,
                                Field<std::string> field,
                                const std::string& initial = "")
    {
        const auto accessor = Create<Accessor<StringValue, std::string>>(field);
        return Add(name, help, StringValue(initial), accessor, MakeStringChecker());
    }

  private:
    template <typename Value, typename Type>
    class Accessor : public AttributeAccessor
    {
      public:
        explicit Accessor(Field<Type> field, double unit = 1)
            : m_field(std::move(field)),
              m_unit(unit)
        {
        }

        bool Set(ObjectBase* object, const AttributeValue& value) const override
        {
            Type& field = m_field(dynamic_cast<Owner&>(*object));
            field = dynamic_cast<const Value&>(value).Get();
            if constexpr (std::is_same_v<Type, double>)
            {
                field *= m_unit;
            }
            return true;
        }

        bool Get(const ObjectBase* object, AttributeValue& value) const override
        {
            Type field = m_field(dynamic_cast<Owner&>(*const_cast<ObjectBase*>(object)));
            if constexpr (std::is_same_v<Type, double>)
            {
                field /= m_unit;
            }
            auto* typed = dynamic_cast<Value*>(&value);
            if (typed != nullptr)
            {
                typed->Set(field);
            }
            return typed != nullptr;
        }

        bool HasGetter() const override
        {
            return true;
        }

        bool HasSetter() const override
        {
            return true;
        }

      private:
        Field<Type> m_field;
        double m_unit;
    };

    TypeId m_type;
    Initials m_initials;
};

} // namespace ns3::cognitive
