// The parts of the module ocrc._native, one in each file of this folder. ../ocrc/_native.pyi
// describes it, and the Python files beside that make the public interface from it.
#pragma once

#include <nanobind/nanobind.h>

#include "bindings/python/native/gil.h"

namespace ocrc::python {

namespace nb = nanobind;

// A message may hold a file's name, which need not be UTF-8.
nb::object message_of(const std::exception& error);

void translate_errors();
void add_images(nb::module_& module);
void add_engines(nb::module_& module);
void add_results(nb::module_& module);
void add_documents(nb::module_& module);
void add_options(nb::module_& module);
void add_reading(nb::module_& module);
void add_streams(nb::module_& module);
void add_archives(nb::module_& module);
void add_networks(nb::module_& module);
void add_compiling(nb::module_& module);

}  // namespace ocrc::python
