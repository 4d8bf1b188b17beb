// node compile.mjs PYODIDE SOURCE.zip TARGET: compiles every module of a zip, with Pyodide's own Python.
// A TARGET.zip is for zipimport. Any other is a marshalled dictionary, for boot.py.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const COMPILE = `
import ast, importlib.util, marshal, warnings, zipfile

def empty_docstrings(node):  # unlike -OO, this keeps assertions, which SymPy sometimes catches
    if ast.get_docstring(node, clean=False):
        node.body[0].value.value = ""
    for child in node.body:
        if isinstance(child, ast.FunctionDef | ast.ClassDef):
            empty_docstrings(child)
    return node

def compiled(name, text):
    return marshal.dumps(compile(empty_docstrings(ast.parse(text, name)), name, "exec", dont_inherit=True))

warnings.simplefilter("ignore", SyntaxWarning)
with zipfile.ZipFile("/source.zip") as source:
    codes = {name: compiled(name, source.read(name)) for name in source.namelist()}
if as_zip:
    header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # PEP 552: no source to check
    with zipfile.ZipFile("/target", "w") as target:
        for name, code in codes.items():
            target.writestr(zipfile.ZipInfo(name + "c"), header + code)
else:
    with open("/target", "wb") as target:
        marshal.dump(codes, target)
`;

const [engine, source, target] = process.argv.slice(2);
try {
  const { loadPyodide } = await import(pathToFileURL(`${engine}/pyodide.mjs`).href);
  const python = await loadPyodide({ indexURL: engine, env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
  python.FS.writeFile("/source.zip", readFileSync(source));
  python.globals.set("as_zip", target.endsWith(".zip"));
  python.runPython(COMPILE);
  writeFileSync(target, python.FS.readFile("/target"));
} catch (error) {
  console.error(String(error).trim().split("\n").at(-1));
  process.exitCode = 1;
}
