// Programs for the rule checker, for the rewrites that it seldom reaches with those that it generates.

// known_instance
^entry(%number: !py<int>, %flag: !py<bool>, %text: !py<str>):
  %name = py.constant.constant #py<"int"> : !py<str>
  %class = py.base.builtin "_class" (%name : !py<str>) -> !py<Any>
  %of_number = py.base.builtin "isinstance" (%number, %class : !py<int>, !py<Any>) -> !py<Any>
  %of_flag = py.base.builtin "isinstance" (%flag, %class : !py<bool>, !py<Any>) -> !py<Any>
  %of_text = py.base.builtin "isinstance" (%text, %class : !py<str>, !py<Any>) -> !py<Any>
