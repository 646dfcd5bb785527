#pragma once

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <string>
#include <utility>
#include <vector>

namespace kartstep {

/// One scrape's values. Their owners count in plain integers, so that a tick pays for no atomic or lock.
class Scrape {
public:
    /// Starts a family, which is a counter if its name ends in `_total`.
    Scrape& family(const std::string& name, const std::string& help) {
        const bool counts = name.ends_with("_total");
        families_.push_back(
            {name, help, counts ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge, {}});
        return *this;
    }

    template <class Number>
    Scrape& value(Number number, const std::string& label = {}, const std::string& label_value = {}) {
        prometheus::ClientMetric& metric = families_.back().metric.emplace_back();
        metric.counter.value = metric.gauge.value = static_cast<double>(number);
        if (!label.empty()) {
            metric.label.push_back({label, label_value});
        }
        return *this;
    }

    void histogram(prometheus::ClientMetric::Histogram histogram) {
        families_.back().type = prometheus::MetricType::Histogram;
        families_.back().metric.emplace_back().histogram = std::move(histogram);
    }

    [[nodiscard]] std::string text() const { return prometheus::TextSerializer{}.Serialize(families_); }

private:
    std::vector<prometheus::MetricFamily> families_;
};

}  // namespace kartstep
