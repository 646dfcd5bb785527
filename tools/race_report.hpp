#pragma once

#include "server/report/race_report.hpp"
