OPERATORS = ["+", "-", "*", "/"]


def evaluate(tokens: list[str]):
    stack = []
    for token in tokens:
        if token not in OPERATORS:
            stack.append(int(token))
        elif token == "+":
            stack.append(stack.pop() + stack.pop())
        elif token == "-":
            stack.append(stack.pop(-2) - stack.pop())
        elif token == "*":
            stack.append(stack.pop() * stack.pop())
        else:
            stack.append(stack.pop(-2) / stack.pop())
    assert len(stack) == 1, "operands are left over"
    return stack[0]


# evaluate(['3', '4', '+', '2', '*']) == 14
# evaluate(['1', '8', '/']) == 0.125
# evaluate(['1', '+']) raises IndexError
# evaluate(['1', '0', '/']) raises ZeroDivisionError
# evaluate(['x']) raises ValueError
# evaluate(['1', '2']) raises AssertionError
