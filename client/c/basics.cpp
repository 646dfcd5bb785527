#include "client/c/kartstep.h"

uint32_t kartstep_api_version() {
    return KARTSTEP_API_VERSION;
}

const char* kartstep_version() {
    return KARTSTEP_RELEASE;
}
