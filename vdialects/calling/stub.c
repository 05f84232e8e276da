// Calls a loaded function from Python, without checking again what was checked before.
//
// A call's key holds all that the checks in fitting.py look at, but for addresses. native.py keeps
// a plan for each key that has passed them. vdc itself compiles this file.

typedef struct Object Object;
struct Object {
  char counts[OBJECT_BYTES - sizeof(void *)];
  Object *type;
};

// As NumPy's ABI lays it out.
typedef struct Array {
  Object head;
  char *data;
  int rank;
  long *shape, *strides;
  struct Array *base;
  Object *dtype;
  int flags;
} Array;

char *PyBytes_AsString(Object *);
Object *PyBytes_FromStringAndSize(const void *, long);
Object *PyDict_GetItem(Object *, Object *);
Object *PyTuple_GetItem(Object *, long);
long PyTuple_Size(Object *);
long PyLong_AsLong(Object *);
long PyLong_AsUnsignedLongMask(Object *);
double PyFloat_AsDouble(Object *);
Object *PyErr_Occurred(void);
void PyErr_Clear(void);
void *PyEval_SaveThread(void);
void PyEval_RestoreThread(void *);
void Py_IncRef(Object *);
void Py_DecRef(Object *);

typedef union { long integer; double real; void *pointer; } Word;

enum { ARRAY, INTEGER, FLOAT };
typedef struct {
  long role, slot;
  long is_exact; // A check looks at its very value, or at an array's place in its owner.
  long rivals;   // A bit for each earlier parameter that it must not overlap.
} Parameter;

typedef struct {
  void (*thunk)(Word *slots);
  Object *plans, *none, *ndarray;
  long slots, results, count;
  Parameter parameters[];
} Function;

// The slots' first values come after one of these for each parameter.
typedef struct { long low, high; } Extent;

enum { KEY_WORDS = 512 };

// Each gives the end of what it wrote, or null if only Python can judge this argument.
static Word *describe_array(Word *key, const Function *f, const Parameter *p, const Array *array) {
  if (array->head.type != f->ndarray) return &array->head == f->none ? key : 0;
  key++->pointer = array->dtype;
  key++->integer = (long)array->flags << 16 | array->rank << 8 | ((long)array->data & 15);
  for (int axis = 0; axis < array->rank; axis++) {
    key++->integer = array->shape[axis];
    key++->integer = array->strides[axis];
  }
  if (!p->is_exact) return key;
  const Array *owner = array->base ? array->base : array;
  if (owner->head.type != f->ndarray || owner->base) return 0;
  key++->integer = array->data - owner->data;
  return key;
}

static Word *describe_number(Word *key, const Parameter *p, Object *number) {
  if (p->role == INTEGER) {
    // Whether it fits a type depends on its sign and its length alone.
    long value = PyLong_AsLong(number), sign = value >> 63;
    key->integer = p->is_exact ? value : sign ^ __builtin_clzl((value ^ sign) << 1 | 1);
  } else {
    key->real = p->is_exact ? PyFloat_AsDouble(number) : 0;
  }
  if (!PyErr_Occurred()) return key + 1;
  PyErr_Clear();
  return 0;
}

static Object *none(const Function *f) {
  Py_IncRef(f->none);
  return f->none;
}

// The key as bytes, or None.
__attribute__((noinline)) Object *key_of(const Function *f, Object *arguments) {
  Word key[KEY_WORDS + 2 * MOST_AXES + 4], *end = key;
  if (PyTuple_Size(arguments) != f->count) return none(f);
  for (long k = 0; k < f->count; k++) {
    const Parameter *p = &f->parameters[k];
    Object *argument = PyTuple_GetItem(arguments, k);
    end++->pointer = argument->type;
    end = p->role == ARRAY ? describe_array(end, f, p, (Array *)argument)
                           : describe_number(end, p, argument);
    if (!end || end > key + KEY_WORDS) return none(f);
  }
  return PyBytes_FromStringAndSize(key, (end - key) * sizeof(Word));
}

// The results as bytes. Unless Python has just checked the call, None if its arrays may overlap.
__attribute__((noinline)) Object *run(const Function *f, Object *arguments, Object *plan, long is_checked) {
  const Extent *reach = (Extent *)PyBytes_AsString(plan);
  Extent extents[f->count + 1];
  Word slots[f->slots + 1];
  for (long k = 0; k < f->slots; k++) slots[k] = ((Word *)(reach + f->count))[k];
  for (long k = 0; k < f->count; k++) {
    const Parameter *p = &f->parameters[k];
    Object *argument = PyTuple_GetItem(arguments, k);
    if (p->role == INTEGER) {
      slots[p->slot].integer = PyLong_AsUnsignedLongMask(argument);
    } else if (p->role == FLOAT) {
      slots[p->slot].real = PyFloat_AsDouble(argument);
    } else {
      long data = argument == f->none ? 0 : (long)((Array *)argument)->data;
      slots[p->slot].integer += data;
      extents[k] = (Extent){data + reach[k].low, data + reach[k].high};
      for (unsigned long rest = is_checked ? 0 : p->rivals; rest; rest &= rest - 1) {
        const Extent *rival = &extents[__builtin_ctzl(rest)];
        if (rival->low < extents[k].high && extents[k].low < rival->high) return none(f);
      }
    }
  }
  if (PyErr_Occurred()) return 0;
  void *thread = PyEval_SaveThread();
  f->thunk(slots);
  PyEval_RestoreThread(thread);
  return PyBytes_FromStringAndSize(slots, f->results * sizeof(Word));
}

// The results, or None if nothing ran. `function` is a `Function` as bytes.
Object *run_again(Object *function, Object *arguments) {
  const Function *f = (Function *)PyBytes_AsString(function);
  Object *key = key_of(f, arguments);
  if (!key) return 0;
  Object *plan = PyDict_GetItem(f->plans, key);
  Py_DecRef(key);
  return plan ? run(f, arguments, plan, 0) : none(f);
}
