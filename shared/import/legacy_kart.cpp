#include "import/legacy_kart.hpp"

#include <algorithm>

#include "codec/error.hpp"
#include "handling/tuning_fields.hpp"
#include "import/s_expression.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

/// Kilograms of the 2008 default kart. Weights count only against each other, so this one weighs 1.
constexpr int standard_mass = 125;

/// The text of a `(key value)` entry.
const std::string& value_of(const SExpression& entry, const std::string& file) {
    if (entry.items.size() != 2 || entry.items[1].kind == SExpression::Kind::list) {
        throw InputError{place_in(file, entry.line), std::string{entry.head()} + " must have one value"};
    }
    return entry.items[1].text;
}

template <class Value>
std::optional<Value> number_in(const SExpression& keys, const Field& field, const std::string& file) {
    const SExpression* const entry = keys.find(field.name);
    if (entry == nullptr) {
        return std::nullopt;
    }
    return Value::from_raw(
        value_or_throw(parse_field(field, value_of(*entry, file)), place_in(file, entry->line)));
}

/// The model's own field, under the name that these files have for it.
Field friction_slip_field() {
    const std::vector<FieldValue> fields = tuning_fields(grip::Tuning{}, physics_version_latest);
    Field slip = std::ranges::find(fields, "friction_slip", [](const FieldValue& value) {
                     return value.field.name;
                 })->field;
    slip.name = "friction-slip";
    return slip;
}

}  // namespace

void LegacyKart::inherit(const LegacyKart& defaults) {
    friction_slip = friction_slip ? friction_slip : defaults.friction_slip;
    weight = weight ? weight : defaults.weight;
}

Vehicle LegacyKart::vehicle(std::string_view fallback_name) const {
    grip::Tuning tuning;
    tuning.friction_slip = friction_slip.value_or(tuning.friction_slip);
    tuning.weight = weight.value_or(tuning.weight);
    return {name.value_or(std::string{fallback_name.substr(0, name_bytes_max)}), tuning};
}

LegacyKart parse_legacy_kart(std::string_view text, const std::string& file) {
    const SExpression root = parse_s_expression(text, file);
    LegacyKart kart{.is_config = root.head() == "config"};
    if (!kart.is_config && root.head() != "tuxkart-kart") {
        throw InputError{place_in(file, root.line),
                         "the list must start with tuxkart-kart or config, not " + excerpt(root.head())};
    }
    const SExpression* const keys = kart.is_config ? root.find("kart-defaults") : &root;
    if (keys == nullptr) {
        throw InputError{place_in(file, root.line), "the config has no (kart-defaults ...)"};
    }
    if (const SExpression* const name = keys->find("name")) {
        kart.name = value_of(*name, file);
        if (kart.name->size() > name_bytes_max) {
            throw InputError{place_in(file, name->line), "name must be at most 128 bytes long"};
        }
    }
    kart.friction_slip = number_in<PackedDecimal>(*keys, friction_slip_field(), file);
    if (const auto mass = number_in<Fixed>(*keys, field::fixed("mass", 0_fx, 1000000_fx), file)) {
        kart.weight = std::clamp(*mass / standard_mass, 0.1_fx, 10_fx);
    }
    return kart;
}

}  // namespace kartstep
