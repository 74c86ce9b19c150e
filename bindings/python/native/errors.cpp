// Raises the classes of ocrc/_errors.py for the exceptions of the tools and the compiler.
#include <cstring>

#include "bindings/python/native/bindings.h"
#include "compiler/error.h"
#include "sdk/inputs/pdf_process.h"
#include "sdk/reading/page_error.h"

namespace ocrc::python {
namespace {

void raise(nb::handle type, const std::exception& error) {
  PyErr_SetObject(type.ptr(), message_of(error).ptr());
}

nb::object error_class(const char* name) { return nb::module_::import_("ocrc._errors").attr(name); }

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const sdk::PageError& error) {
    if (error.status() == OCRC_INVALID_ARGUMENT) {
      raise(PyExc_ValueError, error);
    } else {
      raise(error_class(error.is_fatal() ? "DeviceLostError" : "PictureError"), error);
    }
  } catch (const sdk::RuntimeError& error) {
    if (error.status() == OCRC_INVALID_ARGUMENT) {
      raise(PyExc_ValueError, error);
    } else {
      raise(error_class(sdk::ends_engines(error) ? "DeviceLostError" : "Error"), error);
    }
  } catch (const sdk::UsageError& error) {
    raise(PyExc_ValueError, error);
  } catch (const sdk::Error& error) {
    raise(error_class("Error"), error);
  } catch (const sdk::WorkerUnavailable& error) {
    raise(error_class("Error"), error);
  } catch (const compiler::UserError& error) {
    raise(error_class("Error"), error);
  }
}

}  // namespace

nb::object message_of(const std::exception& error) {
  return nb::steal(PyUnicode_DecodeUTF8(
      error.what(), static_cast<Py_ssize_t>(std::strlen(error.what())), "backslashreplace"));
}

void translate_errors() { nb::register_exception_translator(translate); }

}  // namespace ocrc::python
