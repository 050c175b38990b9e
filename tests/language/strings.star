name = "é日"
same([len(name), name[1], name[::-1], name.find("日"), name.upper(), ord(name[0])], [2, "日", "日é", 1, "É日", 233])
same(f"{name}{{{1 + 1}}} {name!r} {"in" + f'{[1][0]}'}", 'é日{2} "é日" in1')
same(fr"\d{name}", "\\dé日")
same(["\x41\101\u00e9\U0001F600", "\q", r"a\"b", r"a\n"], ["AAé😀", "\\q", 'a"b', "a\\n"])
same(["a.b".removeprefix("a"), "a.b".removesuffix("b"), "ab".replace("", "-")], [".b", "a.", "-a-b-"])
same([" a  b c ".split(None, 1), " a  b c ".rsplit(None, 1), "a\r\nb".splitlines()], [["a", "b c "], [" a  b", "c"], ["a", "b"]])
same([hash("ab"), hash("😀")], [3105, 1772899])
