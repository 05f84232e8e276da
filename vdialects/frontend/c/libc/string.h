// The functions are declared in library.py.
#pragma once
#include <stddef.h>
