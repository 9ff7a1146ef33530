# Classes, exceptions and functions as values

repr(c::Class) = '|' in c.names ? replace(c.names, "|" => " | ", "NoneType" => "None") : "<class '$(c.names)'>"
repr(f::Closure) = "<function $(nameof(f.code))>"
str(x = "") = x isa String ? x : repr(x)

classes(x) = x === nothing ? ["NoneType"] : split(x.names, '|')
bitor(a::Class, b::Union{Class,Nothing}) = Class(join(union(classes(a), classes(b)), '|'))
bitor(a::Nothing, b::Class) = Class(join(union(classes(a), classes(b)), '|'))

raiser(class) = (args...) -> fail(class, length(args) == 1 ? str(args[1]) : isempty(args) ? "" : repr(args))

call(f, args, keywords) =
    f isa Closure ? f.code(f, args, keywords) :
    f isa Class ? fail("NotImplementedError", "calling a class through a variable is not supported") :
    fail("TypeError", "'$(typename(f))' object is not callable")

"The function that shares out the arguments of a call among parameters such as `a, /, b=, *, c`."
binder(text) = function (args, keywords, defaults...)
    words = split(text, ", "; keepempty = false)
    marked = filter(word -> word != "/" && word != "*", words)
    names, left = rstrip.(marked, '='), collect(Any, defaults)
    first_named = something(findfirst(==("/"), words), 1)
    positional = something(findfirst(==("*"), filter(!=("/"), words)), length(names) + 1) - 1
    given = length(args) - length(keywords)
    given > positional && fail("TypeError", "too many positional arguments")
    values = Any[i <= given ? args[i] : Unbound() for i in eachindex(names)]
    for (k, keyword) in enumerate(keywords)
        i = findnext(==(keyword), names, first_named)
        (i === nothing || !(values[i] isa Unbound)) && fail("TypeError", "unexpected argument '$keyword'")
        values[i] = args[given+k]
    end
    for i in eachindex(names)
        default = endswith(marked[i], '=') ? popfirst!(left) : Unbound()
        values[i] isa Unbound && (values[i] = default)
        values[i] isa Unbound && fail("TypeError", "missing argument '$(names[i])'")
    end
    (values...,)
end

"The built-in functions, methods and `math`, each under the name that `py.base.builtin` gives it."
module Library

import ..Py
import Printf
using ..Py: Class, Slice, fail, integer, narrow, typename
@nospecialize

lacks(x, name) = fail("AttributeError", "'$(typename(x))' object has no attribute '$name'")

isinstance(x, c::Class) = any(name -> name in (typename(x), "object") || name == "int" && x isa Bool, Py.classes(c))
isinstance(x, all::Tuple) = any(c -> isinstance(x, c), all)
isinstance(x, c) = fail("TypeError", "isinstance() arg 2 must be a type, a tuple of types, or a union")
var"type"(x) = Class(typename(x))
_class(name) = Class(name)
_attribute(x, name) =
    x isa Union{Slice,Py.Range} && name in ("start", "stop", "step") ? getfield(x, Symbol(name)) :
    !(x isa Union{Class,Py.Closure}) ? fail("NotImplementedError", "the attribute '$name' is not supported") :
    x isa Class && name == "__name__" ? x.names : lacks(x, name)

_data(x) = x isa Vector || x isa Py.Range && x.ilist ? x : _attribute(x, "data")
var"debug.info"(values...) = println(stderr, join(map(Py.str, values), " "))

_cell(x) = Any[x]
_read(cell) = cell[1]
_write(cell, x) = (cell[1] = x; nothing)

# Numbers and characters

function nearest(q::Rational)
    whole, rest = fldmod(numerator(q), denominator(q))
    whole + (2rest > denominator(q) || 2rest == denominator(q) && isodd(whole))
end

function round(x, digits)
    x isa Py.Number || fail("TypeError", "type $(typename(x)) doesn't define __round__ method")
    digits === nothing && return Py.int(x isa Float64 ? Base.round(x) : x)
    reach = x isa Float64 ? 1075 : ndigits(big(x)) + 1
    scale = (big(10) // 1)^Int(clamp(integer(digits), -reach, reach))
    isfinite(x) || return x
    q = nearest(Rational{BigInt}(x) * scale) / scale
    x isa Float64 ? copysign(Py.div(numerator(q), denominator(q)), x) : narrow(numerator(q))
end

divmod(a, b) = (Py.floordiv(a, b), Py.mod(a, b))

function pow(a, b, m)
    m === nothing && return Py.pow(a, b)
    a, b, m = big(integer(a)), big(integer(b)), big(integer(m))
    m == 0 && fail("ValueError", "pow() 3rd argument cannot be 0")
    abs(m) == 1 && return 0
    b < 0 && gcd(a, m) != 1 && fail("ValueError", "base is not invertible for the given modulus")
    narrow(mod(powermod(b < 0 ? invmod(a, abs(m)) : mod(a, abs(m)), abs(b), abs(m)), m))
end

ord(s) = s isa String && length(s) == 1 ? Int(s[1]) : fail("TypeError", "ord() expected a character")
function chr(n)
    typemin(Int32) <= integer(n) <= typemax(Int32) || fail("OverflowError", "Python int too large to convert to C int")
    0xd800 <= n < 0xe000 && fail("NotImplementedError", "surrogates are not supported")
    0 <= n < 0x110000 ? string(Char(Int(n))) : fail("ValueError", "chr() arg not in range(0x110000)")
end
bin(n) = format(integer(n), "#b")
oct(n) = format(integer(n), "#o")
hex(n) = format(integer(n), "#x")
str(x = "") = Py.str(x)
repr(x) = Py.repr(x)
ascii(x) = join(isascii(c) ? string(c) : Py.escaped(c) for c in Py.repr(x))
_index(x) = integer(x)
_summable(x) = x isa String ? fail("TypeError", "sum() can't sum strings") : x
var".bit_length"(n) = n isa Integer ? (n == 0 ? 0 : ndigits(big(n); base = 2)) : lacks(n, "bit_length")
var".is_integer"(x) = x isa Float64 ? isinteger(x) : lacks(x, "is_integer")

function _int(text, base)
    base = integer(base)
    base == 0 || 2 <= base <= 36 || fail("ValueError", "int() base must be >= 2 and <= 36, or 0")
    text isa String || fail("TypeError", "int() can't convert non-string with explicit base")
    sign, digits = match(r"^([+-]?)(.*)$"s, lowercase(strip(text))).captures
    marked = findfirst(pair -> startswith(digits, pair[1]) && base in (0, pair[2]), ("0b" => 2, "0o" => 8, "0x" => 16))
    radix = marked === nothing ? (base == 0 ? 10 : base) : (2, 8, 16)[marked]
    marked === nothing || (digits = replace(digits, r"^0._?" => ""))
    plain = replace(digits, "_" => "")
    valid = occursin(r"^[0-9a-z](_?[0-9a-z])*$", digits) && all(c -> parse(Int, c; base = 36) < radix, plain)
    valid &= base != 0 || marked !== nothing || !occursin(r"^0+[^0]", plain)
    valid || fail("ValueError", "invalid literal for int() with base $base: $(Py.repr(text))")
    narrow(parse(BigInt, plain; base = radix) * (sign == "-" ? -1 : 1))
end

# Lists

clamped(i, n) = Int(integer(i) < 0 ? max(big(i) + n, 0) : min(i, n))
var".extend"(x, items) = (Py.iadd(Py.receiver(x, "extend"), items); nothing)
var".insert"(x, i, item) =
    (insert!(Py.receiver(x, "insert"), clamped(Py.machine(i), length(x)) + 1, Py.storable(x, item)); nothing)
var".remove"(x, item) = (deleteat!(Py.receiver(x, "remove"), var".index"(x, item) + 1); nothing)
var".reverse"(x) = (reverse!(Py.receiver(x, "reverse")); nothing)
var".clear"(x) = (empty!(Py.receiver(x, "clear")); nothing)
var".copy"(x) = Py.to_list(Py.receiver(x, "copy"))
_to_sort(x) = Py.to_list(Py.receiver(x, "sort"))
_still_empty(x) = isempty(x) ? nothing : fail("ValueError", "list modified during sort")

searched(x, name) = x isa Py.Range ? Py.to_list(x) : x isa Union{Vector,Tuple} ? x : lacks(x, name)
part(s) = s isa String ? s : fail("TypeError", "must be str, not $(typename(s))")
function var".index"(x, item, bounds...)
    if x isa String
        isempty(bounds) || fail("NotImplementedError", "`str.index` with bounds is not supported")
        found = findfirst(part(item), x)
        return found === nothing ? fail("ValueError", "substring not found") : length(x[1:prevind(x, first(found))])
    end
    items = searched(x, "index")
    for i in clamped(get(bounds, 1, 0), length(items))+1:clamped(get(bounds, 2, length(items)), length(items))
        Py.same(items[i], item) && return i - 1
    end
    fail("ValueError", "$(Py.repr(item)) is not in list")
end
var".count"(x, item) =
    !(x isa String) ? count(own -> Py.same(own, item), searched(x, "count")) :
    isempty(part(item)) ? length(x) + 1 : count(item, x)

function _delete(x, i)
    x isa Vector || fail("TypeError", "'$(typename(x))' object doesn't support item deletion")
    deleteat!(x, i isa Slice ? sort!(Int[at + 1 for at in Py.to_list(Py.positions(i, length(x)))]) : Py.position(x, i) + 1)
    nothing
end

"Sorts as the interpreter does, which matters where a NaN leaves the order open."
function arrange(order, less)
    n = length(order)
    if n > 63
        left, right, merged = arrange(order[1:n÷2], less), arrange(order[n÷2+1:n], less), Int[]
        while !isempty(left) && !isempty(right)
            push!(merged, popfirst!(less(right[1], left[1]) ? right : left))
        end
        return append!(merged, left, right)
    end
    n < 2 && return order
    falls, run = less(order[2], order[1]), 2
    while run < n && less(order[run+1], order[run]) == falls
        run += 1
    end
    falls && reverse!(order, 1, run)
    for next in run+1:n
        low, high = 1, next
        while low < high
            middle = (low + high) ÷ 2
            less(order[next], order[middle]) ? (high = middle) : (low = middle + 1)
        end
        insert!(order, low, popat!(order, next))
    end
    order
end

function _sorted(items, keys, backwards)
    turn = integer(backwards) != 0 ? reverse : identity
    Any[items[i] for i in turn(arrange(turn(collect(1:length(items))), (a, b) -> Py.lt(keys[a], keys[b])))]
end

function extremum(beats, items, keys, default)
    isempty(items) && return isempty(default) ? fail("ValueError", "the argument is an empty sequence") : default[1]
    items[foldl((best, i) -> beats(keys[i], keys[best]) ? i : best, 1:length(items))]
end
_min(items, keys, default...) = extremum(Py.lt, items, keys, default)
_max(items, keys, default...) = extremum(Py.gt, items, keys, default)

# The module `math`

real(x) = x isa Py.Number ? Py.float(x) : fail("TypeError", "must be real number, not $(typename(x))")
checked(y, inputs, pole) =
    isnan(y) && !any(isnan, inputs) ? fail("ValueError", "math domain error") :
    isinf(y) && all(isfinite, inputs) ? fail(pole ? "ValueError" : "OverflowError", "math range error") : y

for name in (:sqrt, :exp, :expm1, :log1p, :sin, :cos, :tan, :asin, :acos, :atan, :sinh, :cosh, :tanh, :fabs, :log, :log2, :log10,
    :asinh, :acosh, :atanh, :erf, :erfc)
    @eval function $(Symbol("math.", name))(value)
        f(x) = ccall($(QuoteNode(name)), Float64, (Float64,), x)
        if $(name in (:log, :log2, :log10)) && value isa BigInt && isinf(Float64(value))
            bits = ndigits(value; base = 2)
            return checked(f(Py.div(value, big(1) << bits)) + f(2.0) * bits, (), true)
        end
        x = real(value)
        checked(f(x), (x,), abs(x) <= 1)
    end
end
for name in (:pow, :atan2, :fmod, :copysign, :remainder)
    @eval function $(Symbol("math.", name))(a, b)
        x, y = real(a), real(b)
        checked(ccall($(QuoteNode(name)), Float64, (Float64, Float64), x, y), (x, y), x == 0)
    end
end
for name in (:floor, :ceil, :trunc)
    @eval $(Symbol("math.", name))(x) = Py.int(x isa Integer ? x : $name(real(x)))
end
for name in (:isnan, :isinf, :isfinite)
    @eval $(Symbol("math.", name))(x) = $name(real(x))
end
for (name, in_c) in (:gamma => :tgamma, :lgamma => :lgamma)
    @eval function $(Symbol("math.", name))(value)
        x = real(value)
        checked(ccall($(QuoteNode(in_c)), Float64, (Float64,), x), (x,), x <= 0 && isinteger(x))
    end
end
var"math.ulp"(value) = (x = abs(real(value)); isfinite(x) ? eps(x) : x)
var"math.log"(x, base) = Py.div(var"math.log"(x), var"math.log"(base))
var"math.radians"(x) = real(x) * (Float64(pi) / 180)
var"math.degrees"(x) = real(x) * (180 / Float64(pi))

exactly(f) = setprecision(() -> Float64(f()), BigFloat, 4400)
function var"math.hypot"(values...)
    xs = Float64[real(x) for x in values]
    any(isinf, xs) ? Inf : exactly(() -> sqrt(sum(x -> big(x)^2, xs; init = big(0.0))))
end
function var"math.fsum"(items)
    xs = Float64[real(x) for x in Py.to_list(items)]
    Inf in xs && -Inf in xs && fail("ValueError", "-inf + inf in fsum")
    checked(exactly(() -> sum(big, xs; init = big(0.0))), xs, false)
end
function var"math.isclose"(values...)
    a, b, relative, absolute = map(real, values)
    (relative < 0 || absolute < 0) && fail("ValueError", "tolerances must be non-negative")
    a == b || isfinite(a) && isfinite(b) && any(>=(abs(a - b)), (abs(relative * a), abs(relative * b), absolute))
end

natural(n) = integer(n) < 0 ? fail("ValueError", "the argument must not be negative") : big(integer(n))
var"math.isqrt"(n) = narrow(isqrt(natural(n)))
var"math.gcd"(values...) = narrow(foldl((all, n) -> gcd(all, big(integer(n))), values; init = big(0)))
var"math.lcm"(values...) = narrow(foldl((all, n) -> lcm(all, big(integer(n))), values; init = big(1)))
var"math.factorial"(n) = (Py.affordable(Py.machine(natural(n)) * big(32)); narrow(factorial(natural(n))))
function var"math.comb"(n, k)
    integer(n), integer(k)
    natural(k) > natural(n) ? 0 : narrow(binomial(natural(n), min(natural(k), natural(n) - k)))
end
function var"math.perm"(n, k)
    k === nothing && return var"math.factorial"(n)
    ways = var"math.comb"(n, k)
    ways == 0 ? 0 : Py.mult(ways, var"math.factorial"(k))
end

# Formatting

const SPEC = r"^(?:(.)?([<>=^]))?([-+ ])?(z)?(#)?(0)?([0-9]*)([,_])?(?:\.([0-9]+))?([bcdeEfFgGnosxX%])?$"s
invalid() = fail("ValueError", "Invalid format specifier")
printed(x, places, kind) = Printf.format(Printf.Format("%.$places$kind"), x)
trimmed(text) = '.' in text ? rstrip(rstrip(text, '0'), '.') : text

function float_text(x, kind, precision)
    (!isfinite(x) || kind === precision === nothing) && return Py.repr(x)
    places = something(precision, 6)
    kind in ("f", "F", "%") && return printed(x, places, 'f')
    kind in ("e", "E") && return printed(x, places, 'e')
    digits = max(places, 1)
    mantissa, power = split(printed(x, digits - 1, 'e'), 'e')
    -4 <= parse(Int, power) < digits - (kind === nothing) || return trimmed(mantissa) * "e" * power
    plain = trimmed(printed(x, digits - 1 - parse(Int, power), 'f'))
    kind === nothing && !('.' in plain) ? plain * ".0" : plain
end

function format(x, spec = "")
    spec == "" && return Py.str(x)
    spec isa String && x isa Union{String,Py.Number} || fail("TypeError", "unsupported format string")
    found = match(SPEC, spec)
    found === nothing && invalid()
    fill, align, sign, z, alternate, zero, width, mark, precision, kind = found.captures
    width, precision = isempty(width) ? 0 : parse(Int, width), precision === nothing ? nothing : parse(Int, precision)
    has_zero = zero !== nothing && fill === nothing
    fill = something(fill, has_zero ? "0" : " ")
    is_float = x isa Float64 || !(x isa String) && kind in ("e", "E", "f", "F", "g", "G", "%")
    if z !== nothing || !(x isa String) && kind in ("c", "n") || is_float && alternate !== nothing
        fail("NotImplementedError", "this format is not supported")
    end
    head, digits, tail, size = "", "", "", 3
    if x isa String
        kind in (nothing, "s") && sign === mark === alternate === nothing && align != "=" || invalid()
        tail, align = first(x, something(precision, length(x))), something(align, "<")
    else
        head = (x isa Float64 ? signbit(x) && !isnan(x) : x < 0) ? "-" : sign in ("+", " ") ? sign : ""
        align = something(align, has_zero ? "=" : ">")
        if is_float
            kind in ("b", "d", "o", "s", "x", "X") && invalid()
            text = float_text(abs(Py.float(x)) * (kind == "%" ? 100 : 1), kind, precision) * (kind == "%" ? "%" : "")
            digits, tail = match(r"^([0-9]*)(.*)$", kind in ("E", "F", "G") ? uppercase(text) : text).captures
        else
            base = kind == "b" ? 2 : kind == "o" ? 8 : kind in ("x", "X") ? 16 : 10
            (precision !== nothing || kind == "s" || base != 10 && mark == ",") && invalid()
            digits, size = (kind == "X" ? uppercase : identity)(string(abs(big(x)); base)), base == 10 ? 3 : 4
            alternate !== nothing && base != 10 && (head *= "0" * kind)
        end
    end
    if mark !== nothing && !isempty(digits)
        least = align == "=" && fill == "0" ? width - length(head) - length(tail) : 0
        left, grouped = collect(digits), Char[]
        while !isempty(left) || length(grouped) < least
            length(grouped) % (size + 1) == size && pushfirst!(grouped, mark[1])
            pushfirst!(grouped, isempty(left) ? '0' : pop!(left))
        end
        digits = String(grouped)
    end
    lacking = max(width - length(head) - length(digits) - length(tail), 0)
    before = align == ">" ? lacking : align == "^" ? lacking ÷ 2 : 0
    between = align == "=" ? lacking : 0
    string(fill^before, head, fill^between, digits, tail, fill^(lacking - before - between))
end

end # module Library

end # module Py
