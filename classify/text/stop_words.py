"""Function words of Chinese and English, folded. The list is model-written."""

_CHINESE = """
的 地 得 之 了 着 过 所 等 等等 们 吗 呢 吧 啊 呀 哦 嘛 啦 么 哈 嗯
我 你 您 他 她 它 咱 我们 你们 他们 她们 它们 咱们 自己 大家 别人 人家 其 其他 其它 其中 其余
这 那 此 该 各 每 某 本 另 这个 那个 这些 那些 这样 那样 这么 那么 这里 那里 这儿 那儿 这种 那种 这次 这是
谁 哪 哪个 哪些 哪里 什么 怎么 怎样 怎么样 如何 为什么 为何 多少 任何 所有 一切 各种 有些 有的 如此
在 从 自 向 往 朝 对 给 把 被 让 将 比 跟 同 于 以 为 由 按 据 至 到 用 当
对于 关于 至于 由于 为了 除了 按照 根据 通过 经过 随着 作为 自从
和 与 及 或 而 并 且 但 却 则 若 如 因 虽 即 以及 或者 还是 而且 并且 而是 但是 可是 不过 然而 只是
因为 所以 因此 因而 于是 从而 如果 假如 要是 只要 只有 除非 虽然 尽管 即使 无论 不论 不管 不但 不仅
然后 另外 此外 同时 否则 既然 总之 例如 比如 甚至 的话 来说 而言
是 有 没 没有 不 不是 就是 也是 都是 会 能 要 可 可以 能够 应 应该 可能 还有
也 都 就 才 又 再 还 很 太 更 最 较 只 仅 已 曾 正 便 仍 已经 曾经 正在 一直 仍然 非常 十分 比较 其实 当然
上 下 中 里 内 外 前 后 时 来 去 之前 之后 之间 之中 以前 以后 以来 以上 以下
一 个 些 种 一个 一些 一种 一样 一下 一点
"""
_ENGLISH = """
a an the this that these those some any each every all both such no not nor other another
i me my we us our you your he him his she her it its they them their who whom whose which what s t
am is are was were be been being do does did have has had having will would shall should can could may might must
and or but if then else so as than because although though while when where why how whether however thus also
of in on at by for to from with without into onto over under about after before between through during against
up down out off here there very too only just more most again once
"""

STOP_WORDS = frozenset(f"{_CHINESE} {_ENGLISH}".split())
