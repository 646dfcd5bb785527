#pragma once

#include "server/report/json.hpp"
