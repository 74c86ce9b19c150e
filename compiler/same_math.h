// Elementary functions that give the same bits on every machine, as a plan's bytes must. The C
// library's differ by version and by CPU; these use only arithmetic that IEEE 754 defines exactly.
// All are good to float's precision. sqrt, floor and round are exact already.
#pragma once

namespace ocrc::compiler::same {

double exp(double x);
double log(double x);
double pow(double base, double exponent);
double tanh(double x);
double erf(double x);
// These two lose precision beyond about 1e8.
double sin(double x);
double cos(double x);

}  // namespace ocrc::compiler::same
