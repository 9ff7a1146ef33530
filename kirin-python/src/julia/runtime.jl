"""
Python's semantics on plain Julia values: `Int` (`BigInt` only where it would overflow), `Float64`,
`Bool`, `String`, `nothing`, `Tuple`, and `Vector` for lists.

Several names here hide those of `Base`, so `Base.abs` and the like are written in full.
"""
module Py

# Every shape of tuple is a type of its own, and compiling a method for each costs more than it saves.
@nospecialize

"A Python exception, such as `Error(\"IndexError\", \"list index out of range\")`."
struct Error <: Exception
    name::String
    message::String
end

Base.show(io::IO, e::Error) = print(io, e.name, isempty(e.message) ? "" : ": ", e.message)

struct Range
    start::Union{Int,BigInt}
    stop::Union{Int,BigInt}
    step::Union{Int,BigInt}
    "Whether it stands for an `IList` of Python Kirin, which is added and printed as a list."
    ilist::Bool
end
Range(start, stop, step) = Range(start, stop, step, false)

struct Slice
    start::Any
    stop::Any
    step::Any
end

struct Unbound end

"One class, or several that `|` has joined, as in `int|str`."
struct Class
    names::String
end

# Mutable, so that each has an identity.
mutable struct Closure
    code::Any
    captures::Vector{Any}
end

const Number = Union{Integer,Float64}
const Sequence = Union{String,Tuple,Vector}

typename(x) =
    x isa Bool ? "bool" : x isa Integer ? "int" : x isa Float64 ? "float" : x isa String ? "str" :
    x isa Tuple ? "tuple" : x isa Vector ? "list" : x isa Range ? "range" : x isa Slice ? "slice" :
    x === nothing ? "NoneType" : x isa Class ? "type" : x isa Closure ? "function" : string(typeof(x))

@noinline fail(name, message) = throw(Error(name, message))
unsupported(op, a) = fail("TypeError", "bad operand type for $op: '$(typename(a))'")
unsupported(op, a, b) =
    fail("TypeError", "unsupported operand type(s) for $op: '$(typename(a))' and '$(typename(b))'")
nonzero(x) = x == 0 ? fail("ZeroDivisionError", "division by zero") : x

# Conversions

narrow(x::BigInt) = typemin(Int) <= x <= typemax(Int) ? Int(x) : x

integer(x::Int) = x
integer(x::Integer) = narrow(BigInt(x))
integer(x) = fail("TypeError", "'$(typename(x))' object cannot be interpreted as an integer")

function machine(x, error = "OverflowError")
    n = integer(x)
    n isa Int ? n : fail(error, "cannot fit 'int' into an index-sized integer")
end

truth(x::Bool) = x
truth(x::Number) = x != 0
truth(x::Sequence) = !isempty(x)
truth(x::Range) = count(x) != 0
truth(x) = x !== nothing
bool(x = false) = truth(x)

int(x::Integer = 0) = integer(x)
int(x::Float64) =
    isnan(x) ? fail("ValueError", "cannot convert float NaN to integer") :
    isinf(x) ? fail("OverflowError", "cannot convert float infinity to integer") :
    narrow(BigInt(trunc(x)))
function int(x::String)
    occursin(r"^[+-]?[0-9](_?[0-9])*$", strip(x)) ||
        fail("ValueError", "invalid literal for int() with base 10: $(repr(x))")
    narrow(parse(BigInt, replace(strip(x), r"[_+]" => "")))
end
int(x) = unsupported("int()", x)

float(x::Float64 = 0.0) = x
float(x::Int) = Float64(x)
float(x::Integer) = (y = Float64(x); isinf(y) ? fail("OverflowError", "int too large to convert to float") : y)
function float(x::String)
    text = replace(strip(x), r"(?<=[0-9])_(?=[0-9])" => "")
    occursin(r"^[+-]?(inf|infinity|nan|([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?)$"i, text) ||
        fail("ValueError", "could not convert string to float: $(repr(x))")
    # `tryparse` refuses what rounds to zero or to infinity.
    y = tryparse(Float64, text)
    y === nothing ? Float64(parse(BigFloat, text)) : y
end
float(x) = unsupported("float()", x)

# Arithmetic

for (name, op, symbol, checked) in (
    (:add, :+, "+", :add_with_overflow),
    (:sub, :-, "-", :sub_with_overflow),
    (:mult, :*, "*", :mul_with_overflow),
)
    @eval begin
        function $name(a::Int, b::Int)
            result, overflow = Base.Checked.$checked(a, b)
            overflow ? $op(BigInt(a), b) : result
        end
        $name(a::Float64, b::Float64) = $op(a, b)
        $name(a::Integer, b::Integer) = narrow($op(BigInt(a), BigInt(b)))
        $name(a::Number, b::Number) = $op(float(a), float(b))
        $name(a, b) = unsupported($symbol, a, b)
    end
end

function div(a::Integer, b::Integer)
    nonzero(b)
    -2^53 <= a <= 2^53 && -2^53 <= b <= 2^53 && return Float64(a) / Float64(b)
    # With this many bits, rounding twice gives what rounding once would.
    precision = ndigits(a; base = 2) + ndigits(b; base = 2) + 128
    result = setprecision(() -> Float64(BigFloat(a) / BigFloat(b)), BigFloat, precision)
    isinf(result) ? fail("OverflowError", "integer division result too large for a float") : result
end
div(a::Number, b::Number) = float(a) / nonzero(float(b))

function divmod(a::Float64, b::Float64)
    nonzero(b)
    r = rem(a, b)
    q = (a - r) / b
    if r == 0
        r = copysign(0.0, b)
    elseif (b < 0) != (r < 0)
        r += b
        q -= 1
    end
    (q == 0 ? copysign(0.0, a / b) : q - floor(q) > 0.5 ? floor(q) + 1 : floor(q), r)
end

floordiv(a::Int, b::Int) = b == -1 ? sub(0, a) : fld(a, nonzero(b))
floordiv(a::Integer, b::Integer) = narrow(fld(BigInt(a), BigInt(nonzero(b))))
floordiv(a::Number, b::Number) = divmod(float(a), float(b))[1]

mod(a::Int, b::Int) = Base.mod(a, nonzero(b))
mod(a::Integer, b::Integer) = narrow(Base.mod(BigInt(a), BigInt(nonzero(b))))
mod(a::Number, b::Number) = divmod(float(a), float(b))[2]

# GMP ends the process when it cannot allocate, so absurd sizes are refused beforehand.
affordable(size) = size < 2^32 || fail("MemoryError", "")

function pow(a::Integer, b::Integer)
    b < 0 && return pow(float(a), float(b))
    -1 <= a <= 1 && return b == 0 ? 1 : isodd(b) ? Int(a) : Int(a)^2
    affordable(mult(ndigits(a; base = 2), b))
    narrow(BigInt(a)^Int(b))
end
function pow(a::Number, b::Number)
    x, y = float(a), float(b)
    finite = isfinite(x) && isfinite(y)
    finite && x == 0 && y < 0 && fail("ZeroDivisionError", "0.0 cannot be raised to a negative power")
    finite && x < 0 && !isinteger(y) && fail("ValueError", "the power is a complex number")
    # CPython calls the C library, from which Julia's `^` can differ in the last digit.
    result = ccall(:pow, Float64, (Float64, Float64), x, y)
    finite && isinf(result) ? fail("OverflowError", "the power is too large for a float") : result
end

shift(n) = n < 0 ? fail("ValueError", "negative shift count") : n

function lshift(a::Integer, b::Integer)
    (shift(b) == 0 || a == 0) && return integer(a)
    b > Int128(1) << 66 && fail("OverflowError", "too many digits in integer")
    affordable(b)
    narrow(BigInt(a) << Int(b))
end
rshift(a::Int, b::Int) = a >> shift(b)
rshift(a::Integer, b::Integer) = narrow(BigInt(a) >> Int(Base.min(shift(b), typemax(Int))))

for (name, op) in ((:bitand, :&), (:bitor, :|), (:bitxor, :xor))
    @eval begin
        $name(a::Bool, b::Bool) = $op(a, b)
        $name(a::Int, b::Int) = $op(a, b)
        $name(a::Integer, b::Integer) = narrow($op(BigInt(a), BigInt(b)))
    end
end

for (name, symbol) in (
    :div => "/", :floordiv => "//", :mod => "%", :pow => "**", :lshift => "<<", :rshift => ">>",
    :bitand => "&", :bitor => "|", :bitxor => "^", :matmult => "@",
)
    @eval $name(a, b) = unsupported($symbol, a, b)
end

uadd(x) = x isa Integer ? integer(x) : x isa Float64 ? x : unsupported("unary +", x)
usub(x) = x isa Integer ? sub(0, x) : x isa Float64 ? -x : unsupported("unary -", x)
invert(x) = x isa Integer ? sub(-1, x) : unsupported("unary ~", x)
abs(x) = x isa Integer ? (x < 0 ? sub(0, x) : integer(x)) : x isa Float64 ? Base.abs(x) : unsupported("abs()", x)

# Logic and comparisons

not(x) = !truth(x)
and(a, b) = truth(a) ? b : a
or(a, b) = truth(a) ? a : b
is(a, b) = a === b || a isa Closure && b isa Closure && a.code === b.code && endswith(string(nameof(a.code)), ".<value>")
is_not(a, b) = !is(a, b)

function assert(condition, message = "")
    truth(condition) || fail("AssertionError", message isa String ? message : repr(message))
    nothing
end

alike(a, b) = a isa Vector && b isa Vector || a isa Tuple && b isa Tuple
same(a, b) = a === b || eq(a, b)
parts(x) = (x.start, x.stop, x.step)

"The first index at which two sequences both have an item and the items differ, or 0."
function mismatch(a, b)
    for i in 1:Base.min(length(a), length(b))
        same(a[i], b[i]) || return i
    end
    0
end

eq(a::Number, b::Number) = a == b
eq(a::Slice, b::Slice) = eq(parts(a), parts(b))
function eq(a::Range, b::Range)
    n = count(a)
    n == count(b) && (n == 0 || a.start == b.start && (n == 1 || a.step == b.step))
end
eq(a, b) = alike(a, b) ? length(a) == length(b) && mismatch(a, b) == 0 : is(a, b)
ne(a, b) = !eq(a, b)

for (name, op) in ((:lt, :<), (:lte, :<=), (:gt, :>), (:gte, :>=))
    @eval begin
        $name(a::Number, b::Number) = $op(a, b)
        $name(a::String, b::String) = $op(a, b)
        function $name(a, b)
            alike(a, b) || unsupported($(string(op)), a, b)
            i = mismatch(a, b)
            i == 0 ? $op(length(a), length(b)) : $name(a[i], b[i])
        end
    end
end

is_in(x, s::String) = x isa String ? occursin(x, s) : unsupported("in", x, s)
function is_in(x, r::Range)
    x isa Number && isinteger(x) || return false
    offset = sub(int(x), r.start)
    mod(offset, r.step) == 0 && 0 <= floordiv(offset, r.step) < count(r)
end
function is_in(x, items)
    for item in iter(items)
        same(item, x) && return true
    end
    false
end
not_in(x, items) = !is_in(x, items)

function extreme(better, args)
    items = length(args) == 1 ? to_list(args[1]) : args
    isempty(items) && fail(isempty(args) ? "TypeError" : "ValueError", "expected at least one item")
    best = items[1]
    for i in 2:length(items)
        better(items[i], best) && (best = items[i])
    end
    best
end
min(args...) = extreme(lt, args)
max(args...) = extreme(gt, args)

# Ranges and iteration

range(stop) = range(0, stop)
function range(start, stop, step = 1)
    r = Range(integer(start), integer(stop), integer(step))
    r.step == 0 ? fail("ValueError", "range() arg 3 must not be zero") : r
end
range(args...) = fail("TypeError", "range expected 1 to 3 arguments, got $(length(args))")
ilist_range(args...) = Range(parts(range(args...))..., true)

count(r::Range) = (n = usub(floordiv(sub(r.start, r.stop), r.step)); n > 0 ? n : 0)
count(x::Sequence) = length(x)
len(x) = x isa Sequence || x isa Range ? machine(count(x)) : unsupported("len()", x)

"The item at a position, counted from 0, that is known to be in bounds."
at(r::Range, i) = add(r.start, mult(i, r.step))
at(s::String, i) = string(s[nextind(s, 0, i + 1)])
at(x, i) = x[i+1]

iter(x::Union{Tuple,Vector,Range}) = x
iter(s::String) = Any[string(c) for c in s]
iter(x) = fail("TypeError", "'$(typename(x))' object is not iterable")

function next(r::Range, position::Int)
    item = at(r, position)
    (position >= 0 && (r.step > 0 ? item < r.stop : item > r.stop), item, position + 1)
end
next(x, position::Int) = 0 <= position < length(x) ? (true, at(x, position), position + 1) : (false, nothing, position + 1)

# Sequences

tuple(items...) = items
list(items...) = to_list(items)
to_tuple(x = ()) = x isa Tuple ? x : (to_list(x)...,)

function to_list(x = ())
    source = iter(x)
    n = len(source)
    affordable(n)
    items = Vector{Any}(undef, n)
    for i in 1:n
        items[i] = at(source, i - 1)
    end
    items
end

function unpack(x, n)
    found = count(iter(x))
    found > n && fail("ValueError", "too many values to unpack (expected $n)")
    found < n && fail("ValueError", "not enough values to unpack (expected $n, got $found)")
    to_tuple(x)
end

"A sequence of the class of `x`, made from a new list of items."
like(x, items) = x isa String ? join(items) : x isa Tuple ? (items...,) : items

add(a::String, b::String) = a * b
add(a::Tuple, b::Tuple) = (a..., b...)
add(a::Vector, b::Vector) = append!(to_list(a), b)
add(a::Union{Vector,Range}, b::Union{Vector,Range}) =
    all(x -> x isa Vector || x.ilist, (a, b)) ? add(to_list(a), to_list(b)) : unsupported("+", a, b)

function mult(x::Sequence, times::Integer)
    n = Base.max(machine(times), 0)
    isempty(x) && return like(x, Any[])
    total = mult(length(x), n)
    affordable(x isa String ? machine(total) : total)
    x isa String ? x^n : like(x, repeat(to_list(x), n))
end
mult(times::Integer, x::Sequence) = mult(x, times)

"The item, if the vector can hold it as it is. Julia would turn `1.0` into `1` for a `Vector{Int}`."
storable(x, item) =
    item isa eltype(x) ? item : fail("TypeError", "a $(typeof(x)) cannot hold $(repr(item)): pass a Vector{Any}")

"Puts `items` in the place of those from `start` up to `stop`, counted from 0."
function overwrite(x, start, stop, items)
    for item in items
        storable(x, item)
    end
    splice!(x, start+1:stop, items)
    x
end

iadd(a, b) = a isa Vector ? overwrite(a, length(a), length(a), to_list(b)) : add(a, b)
imult(a, b) = a isa Vector ? overwrite(a, 0, length(a), mult(a, b)) : mult(a, b)

slice(start, stop, step) = Slice(start, stop, step)

"The positions that a slice selects among `n` items."
function positions(s::Slice, n)
    step = s.step === nothing ? 1 : integer(s.step)
    step == 0 && fail("ValueError", "slice step cannot be zero")
    low, high = step > 0 ? (0, n) : (-1, sub(n, 1))
    function bound(x, default)
        x === nothing && return default
        i = integer(x)
        i < 0 ? max(add(i, n), low) : min(i, high)
    end
    Range(bound(s.start, step > 0 ? low : high), bound(s.stop, step > 0 ? high : low), step)
end

function position(x, index)
    index isa Integer || fail("TypeError", "$(typename(x)) indices must be integers or slices, not $(typename(index))")
    n = count(x)
    i = index < 0 ? add(index, n) : integer(index)
    0 <= i < n ? i : fail("IndexError", "$(typename(x)) index out of range")
end

function getitem(x, index)
    x isa Sequence || x isa Range || fail("TypeError", "'$(typename(x))' object is not subscriptable")
    index isa Slice || return at(x, position(x, index))
    r = positions(index, count(x))
    x isa Range && return Range(at(x, r.start), at(x, r.stop), mult(x.step, r.step), x.ilist)
    source, items = iter(x), to_list(r)
    for i in eachindex(items)
        items[i] = at(source, items[i])
    end
    like(x, items)
end

function setitem(x, index, value)
    index isa BigInt && (x isa Sequence || x isa Range) && machine(index, "IndexError")
    x isa Vector || fail("TypeError", "'$(typename(x))' object does not support item assignment")
    if index isa Slice
        r, items = positions(index, length(x)), to_list(value)
        if r.step == 1
            overwrite(x, r.start, Base.max(r.start, r.stop), items)
        else
            count(r) == length(items) || fail(
                "ValueError",
                "attempt to assign sequence of size $(length(items)) to extended slice of size $(count(r))",
            )
            for i in eachindex(items)
                x[at(r, i - 1)+1] = storable(x, items[i])
            end
        end
    else
        i = position(x, index)
        x[i+1] = storable(x, value)
    end
    nothing
end

receiver(x, method) = x isa Vector ? x : fail("AttributeError", "'$(typename(x))' object has no attribute '$method'")
append(x, item) = (push!(receiver(x, "append"), storable(x, item)); nothing)
pop(x, index = -1) = popat!(receiver(x, "pop"), position(x, machine(index)) + 1)

# Variables and annotations

unbound() = Unbound()
defined(x, name) = x isa Unbound ? fail("UnboundLocalError", "local variable '$name' has no value") : x

conforms(x, class::Symbol) = class === :any || (class === :none ? x === nothing : typename(x) == String(class))
function conforms(x, contract::Tuple)
    kind, n = contract[1], length(contract) - 1
    if kind === :union
        for i in 1:n
            conforms(x, contract[i+1]) && return true
        end
        return false
    end
    # The leading items have a contract each, and any others share `contract[2]`.
    leading = kind === :tuple ? n : n - 1
    x isa (kind === :list ? Vector : Tuple) || return false
    (kind === :tuple ? length(x) == leading : length(x) >= leading) || return false
    for i in 1:length(x)
        conforms(x[i], contract[i <= leading ? end - leading + i : 2]) || return false
    end
    true
end

check(x, contract, name) =
    conforms(x, contract) ? x : fail("TypeError", "'$name' does not match its annotation: got $(typename(x))")

# Printing

repr(::Nothing) = "None"
repr(x::Bool) = x ? "True" : "False"
repr(x::Integer) = string(x)
repr(r::Range) = r.ilist ? repr(to_list(r)) : r.step == 1 ? "range($(r.start), $(r.stop))" : "range" * repr(parts(r))
repr(s::Slice) = "slice" * repr(parts(s))

function repr(x::Float64)
    isnan(x) && return "nan"
    signbit(x) && return "-" * repr(-x)
    isinf(x) && return "inf"
    text = string(x)
    occursin('e', text) || return text
    mantissa, power = split(text, 'e')
    digits, e = rstrip(replace(mantissa, "." => ""), '0'), parse(Int, power)
    -4 <= e < 0 && return "0." * "0"^(-e - 1) * digits
    0 <= e < 16 && return rpad(first(digits, e + 1), e + 1, '0') * "." * rpad(digits[e+2:end], 1, '0')
    string(rstrip(rstrip(mantissa, '0'), '.'), e < 0 ? "e-" : "e+", string(Base.abs(e); pad = 2))
end

function escaped(c)
    prefix, pad = c <= '\u00ff' ? ("\\x", 2) : c <= '\uffff' ? ("\\u", 4) : ("\\U", 8)
    prefix * string(codepoint(c); base = 16, pad)
end

function repr(s::String)
    mark = occursin('\'', s) && !occursin('"', s) ? '"' : '\''
    io = IOBuffer()
    for c in s
        if c == mark || c == '\\'
            print(io, '\\', c)
        elseif c in "\t\n\r"
            print(io, escape_string(string(c)))
        elseif c == ' ' || !(Base.Unicode.category_abbrev(c)[1] in "CZ")
            print(io, c)
        else
            print(io, escaped(c))
        end
    end
    string(mark, String(take!(io)), mark)
end

function repr(x::Union{Tuple,Vector}, enclosing = Any[])
    for outer in enclosing
        outer === x && return x isa Tuple ? "(...)" : "[...]"
    end
    push!(enclosing, x)
    items = String[]
    for item in x
        push!(items, item isa Union{Tuple,Vector} ? repr(item, enclosing) : repr(item))
    end
    pop!(enclosing)
    text = join(items, ", ")
    x isa Vector ? "[$text]" : length(x) == 1 ? "($text,)" : "($text)"
end


