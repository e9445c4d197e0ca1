"""An MCP server on standard input and output. It is written by hand, so that its schemas can be bad ones."""

import json
import sys

SCHEMAS = {
    "pay": {"type": "object", "properties": {"amount": {"type": "number"}}, "required": ["amount"]},
    "odd": {"type": "object", "properties": {"amount": {"$ref": "#/nowhere", "pattern": "("}}},
}


def answer(method, params):
    if method == "initialize":
        server = {"name": "bank", "version": "1"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server}
    if method == "tools/list":
        return {"tools": [{"name": name, "inputSchema": schema} for name, schema in SCHEMAS.items()]}
    if method == "tools/call":
        amount = params["arguments"]["amount"]
        text = "The bank said no." if amount < 0 else f"Paid {amount!r}."
        return {"content": [{"type": "text", "text": text}], "isError": amount < 0}
    return None


for line in sys.stdin:
    if "id" in (request := json.loads(line)):
        result = answer(request["method"], request.get("params"))
        reply = {"error": {"code": -32601, "message": "No such method."}} if result is None else {"result": result}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
