"""The functions' in-place forms.

Written by `pir-opgen generate` from the op table and the definitions. Do not edit.
"""

from ..generated.functions import sigmoid
from ..generated.functions import multiply
from ..generated.functions import floor_divide
from ..generated.functions import remainder
from ..generated.functions import copysign
from ..generated.functions import gcd
from ..generated.functions import equal
from ..generated.functions import not_equal
from ..generated.functions import less_than
from ..generated.functions import less_equal
from ..generated.functions import greater_than
from ..generated.functions import greater_equal
from ..generated.functions import logical_and
from ..generated.functions import logical_or
from ..generated.functions import logical_xor
from ..generated.functions import logical_not
from ..generated.functions import i0
from ..generated.functions import polygamma
from ..generated.functions import gammaincc
from ..generated.functions import gammainc
from ..generated.functions import lgamma
from ..generated.functions import digamma
from ..generated.functions import gammaln
from ..generated.functions import sinc
from ..generated.functions import abs
from ..generated.functions import exp
from ..generated.functions import expm1
from ..generated.functions import log
from ..generated.functions import log2
from ..generated.functions import log10
from ..generated.functions import log1p
from ..generated.functions import sqrt
from ..generated.functions import rsqrt
from ..generated.functions import square
from ..generated.functions import reciprocal
from ..generated.functions import sin
from ..generated.functions import cos
from ..generated.functions import tan
from ..generated.functions import asin
from ..generated.functions import acos
from ..generated.functions import atan
from ..generated.functions import sinh
from ..generated.functions import cosh
from ..generated.functions import tanh
from ..generated.functions import asinh
from ..generated.functions import acosh
from ..generated.functions import atanh
from ..generated.functions import erf
from ..generated.functions import erfinv
from ..generated.functions import floor
from ..generated.functions import ceil
from ..creation import tril
from ..creation import triu
from ..linalg import addmm
from ..linalg import baddbmm
from ..logic import bitwise_left_shift
from ..logic import bitwise_right_shift
from ..manipulation import cast
from ..manipulation import reshape
from ..manipulation import transpose
from ..manipulation import t
from ..manipulation import squeeze
from ..manipulation import unsqueeze
from ..manipulation import flatten
from ..math import add
from ..math import subtract
from ..math import divide
from ..math import pow
from ..math import scale
from ..math import neg
from ..math import round
from ..math import trunc
from ..math import frac
from ..math import clip
from ..math import lerp
from ..math import logit
from ..math import hypot
from ..math import nan_to_num
from ..math import lcm
from ..math import ldexp
from ..math import renorm
from ..reduction import cumsum
from ..reduction import cumprod
from ..selection import index_add
from ..selection import index_put
from ..selection import put_along_axis
from ..selection import masked_fill
from ..selection import scatter
from ..selection import scatter_add
from ..selection import index_fill
from ..selection import masked_scatter
from ..selection import fill_diagonal_tensor
from ..special import multigammaln
from ..synonyms import clamp
from ..synonyms import div
from ..synonyms import eq
from ..synonyms import ge
from ..synonyms import gt
from ..synonyms import greater
from ..synonyms import le
from ..synonyms import lt
from ..synonyms import less
from ..synonyms import mod
from ..synonyms import floor_mod
from ..synonyms import mul
from ..synonyms import ne
from ..synonyms import negative
from ..synonyms import sub
from ..synonyms import swapaxes
from ..synonyms import swapdims
from ..in_place import changing

sigmoid_ = changing(sigmoid)
multiply_ = changing(multiply)
floor_divide_ = changing(floor_divide)
remainder_ = changing(remainder)
copysign_ = changing(copysign)
gcd_ = changing(gcd)
equal_ = changing(equal)
not_equal_ = changing(not_equal)
less_than_ = changing(less_than)
less_equal_ = changing(less_equal)
greater_than_ = changing(greater_than)
greater_equal_ = changing(greater_equal)
logical_and_ = changing(logical_and)
logical_or_ = changing(logical_or)
logical_xor_ = changing(logical_xor)
logical_not_ = changing(logical_not)
i0_ = changing(i0)
polygamma_ = changing(polygamma)
gammaincc_ = changing(gammaincc)
gammainc_ = changing(gammainc)
lgamma_ = changing(lgamma)
digamma_ = changing(digamma)
gammaln_ = changing(gammaln)
sinc_ = changing(sinc)
abs_ = changing(abs)
exp_ = changing(exp)
expm1_ = changing(expm1)
log_ = changing(log)
log2_ = changing(log2)
log10_ = changing(log10)
log1p_ = changing(log1p)
sqrt_ = changing(sqrt)
rsqrt_ = changing(rsqrt)
square_ = changing(square)
reciprocal_ = changing(reciprocal)
sin_ = changing(sin)
cos_ = changing(cos)
tan_ = changing(tan)
asin_ = changing(asin)
acos_ = changing(acos)
atan_ = changing(atan)
sinh_ = changing(sinh)
cosh_ = changing(cosh)
tanh_ = changing(tanh)
asinh_ = changing(asinh)
acosh_ = changing(acosh)
atanh_ = changing(atanh)
erf_ = changing(erf)
erfinv_ = changing(erfinv)
floor_ = changing(floor)
ceil_ = changing(ceil)
tril_ = changing(tril)
triu_ = changing(triu)
addmm_ = changing(addmm)
baddbmm_ = changing(baddbmm)
bitwise_left_shift_ = changing(bitwise_left_shift)
bitwise_right_shift_ = changing(bitwise_right_shift)
cast_ = changing(cast, keeps_type=False)
reshape_ = changing(reshape, keeps_type=False)
transpose_ = changing(transpose, keeps_type=False)
t_ = changing(t, keeps_type=False)
squeeze_ = changing(squeeze, keeps_type=False)
unsqueeze_ = changing(unsqueeze, keeps_type=False)
flatten_ = changing(flatten, keeps_type=False)
add_ = changing(add)
subtract_ = changing(subtract)
divide_ = changing(divide)
pow_ = changing(pow)
scale_ = changing(scale)
neg_ = changing(neg)
round_ = changing(round)
trunc_ = changing(trunc)
frac_ = changing(frac)
clip_ = changing(clip)
lerp_ = changing(lerp)
logit_ = changing(logit)
hypot_ = changing(hypot)
nan_to_num_ = changing(nan_to_num)
lcm_ = changing(lcm)
ldexp_ = changing(ldexp)
renorm_ = changing(renorm)
cumsum_ = changing(cumsum, keeps_type=False)
cumprod_ = changing(cumprod, keeps_type=False)
index_add_ = changing(index_add)
index_put_ = changing(index_put)
put_along_axis_ = changing(put_along_axis)
masked_fill_ = changing(masked_fill)
scatter_ = changing(scatter)
scatter_add_ = changing(scatter_add)
index_fill_ = changing(index_fill)
masked_scatter_ = changing(masked_scatter)
fill_diagonal_tensor_ = changing(fill_diagonal_tensor)
multigammaln_ = changing(multigammaln)
clamp_ = changing(clamp)
div_ = changing(div)
eq_ = changing(eq)
ge_ = changing(ge)
gt_ = changing(gt)
greater_ = changing(greater)
le_ = changing(le)
lt_ = changing(lt)
less_ = changing(less)
mod_ = changing(mod)
floor_mod_ = changing(floor_mod)
mul_ = changing(mul)
ne_ = changing(ne)
negative_ = changing(negative)
sub_ = changing(sub)
swapaxes_ = changing(swapaxes, keeps_type=False)
swapdims_ = changing(swapdims, keeps_type=False)
