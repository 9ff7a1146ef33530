LETTERS = "abcdefghijklmnopqrstuvwxyz"


def palindrome(text: str) -> bool:
    return text == text[::-1]


def words(text: str) -> list[str]:
    found, word = [], ""
    for c in text + " ":
        if c != " ":
            word += c
        elif word:
            found.append(word)
            word = ""
    return found


def rotate(text: str, by: int) -> str:
    result = ""
    for c in text:
        for i in range(len(LETTERS)):
            if LETTERS[i] == c:
                result += LETTERS[(i + by) % 26]
                break
        else:
            result += c
    return result


def quoted(text: str):
    return text, 2 * text + "\t$é"


# palindrome('level') == True
# palindrome('ab') == False
# words(' to be  or not ') == ['to', 'be', 'or', 'not']
# rotate('xyz, abc', 3) == 'abc, def'
# quoted('it') == ('it', 'itit\t$é')
# quoted("it's") == ("it's", "it'sit's\t$é")
# quoted('a"b\'\n\\$x') == ('a"b\'\n\\$x', 'a"b\'\n\\$xa"b\'\n\\$x\t$é')
