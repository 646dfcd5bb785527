#include "codec/error.hpp"
#include "python/native/bindings.hpp"

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature.
    using namespace kartstep::python;

    const nb::exception<kartstep::InputError> input_error{module, "InputError", PyExc_ValueError};
    bind_plan(module);
    bind_races(module);
    bind_replay(module);
    bind_tournament(module);
    bind_live(module);
}
