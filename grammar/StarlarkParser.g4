// Starlark with Codex's dialect: the one definition of syntax and of token numbers.
//
// The grammar is LL(1), so the generated parser never runs ANTLR's costly prediction; the build
// checks that. In return it accepts a little too much (`a,,b`, `1 < 2 < 3`, `f(x + 1 = 2)`) and
// leaves operators flat. The builders in `src/parser/` refuse the excess and apply precedence.
parser grammar StarlarkParser;

options { superClass = RecordingParser; }

@header {
#include "parser/recording_parser.hpp"
namespace vaultc_grammar { using vaultc::parser::RecordingParser; }
}

tokens {
  Newline, Indent, Dedent, Name, Integer, Float, String, Bytes,
  FormatStart, FormatText, FieldStart, Conversion, FieldEnd, FormatEnd,
  And, Break, Continue, Def, Elif, Else, For, If, In, Lambda, Load, Not, Or, Pass, Return,
  Plus, Minus, Star, Slash, SlashSlash, Percent, Ampersand, Bar, Caret, ShiftLeft, ShiftRight,
  Less, Greater, LessEqual, GreaterEqual, EqualEqual, NotEqual, Tilde, StarStar,
  Equal, OperatorEqual, Arrow, Dot, Ellipsis, Comma, Semicolon, Colon,
  LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace
}

file: statement* EOF;

statement: definition | conditional | loop | line;
definition: Def Name LeftParen parameter? (Comma parameter?)* RightParen (Arrow test)? Colon suite;
parameter: (Star Name? | StarStar Name | Name) (Colon test)? (Equal test)?;
conditional: If test Colon suite (Elif test Colon suite)* (Else Colon suite)?;
loop: For targets In expression Colon suite;
suite: line | Newline Indent statement statement* Dedent;

line: simple (Semicolon simple?)* Newline;
simple
  : Return expression?
  | Break
  | Continue
  | Pass
  | Load LeftParen String (Comma binding?)* RightParen
  | expression (Colon test)? ((Equal | OperatorEqual) expression)?
  ;
binding: (Name Equal)? String;

expression: test (Comma test?)*;
targets: primary (Comma primary?)*;
test
  : Lambda lambdaParameter? (Comma lambdaParameter?)* Colon test
  | operation (If operation Else test)?
  ;
lambdaParameter: (Star Name? | StarStar Name | Name) (Equal test)?;
operation: (Not | Plus | Minus | Tilde)* primary (infix (Not | Plus | Minus | Tilde)* primary)*;
infix
  : Or | And | In | Not In | Less | Greater | LessEqual | GreaterEqual | EqualEqual | NotEqual
  | Bar | Caret | Ampersand | ShiftLeft | ShiftRight | Plus | Minus | Star | Slash | SlashSlash
  | Percent
  ;

primary
  : (Name | Integer | Float | String | Bytes | Ellipsis | format | group | list | dictionary)
    (Dot Name | call | subscript)*
  ;
format: FormatStart (FormatText | FieldStart expression Conversion? FieldEnd)* FormatEnd;
group: LeftParen expression? RightParen;
list: LeftBracket (test (comprehension | (Comma test?)*))? RightBracket;
dictionary: LeftBrace (entry (comprehension | (Comma entry?)*))? RightBrace;
entry: test Colon test;
comprehension: For targets In operation (For targets In operation | If operation)*;
call: LeftParen (argument (Comma argument?)*)? RightParen;
argument: (Star | StarStar) test | test (Equal test)?;
subscript: LeftBracket expression? (Colon test? (Colon test?)?)? RightBracket;
