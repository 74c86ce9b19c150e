// Takes in a request's pictures and parameters, from its query and from a body of any kind.
#pragma once

#include <httplib.h>

#include "tools/server/http/connection.h"
#include "tools/server/service.h"

namespace ocrc::tools {

// Memory is held as bytes arrive, so that a client cannot take it merely by promising them.
void receive_order(const httplib::Request& request, const httplib::ContentReader& read,
                   Connection& connection, const ServerLimits& limits, Order& order);

}  // namespace ocrc::tools
