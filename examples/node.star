# A Node project: `npm install` asks first, reaches one registry, and can read no key.
load("@std//node.star", "node")
load("@std//postures.star", "cautious")

cautious()
node(registries = ["registry.example.com"])

# Without this, `cautious` would ask about each other host that npm or an install script tries.
network_rule("*", decision = "forbidden", when = ["npm"])

prefix_rule(["npm", "test"])
prefix_rule(["npm", "run", ["build", "lint"]])
path_rule("**/.env", decision = "forbidden", justification = "Read .env.example instead.")

def test_install():
    assert_command("npm install --save left-pad", "prompt")
    assert_host("registry.example.com:443", "allow", during = "npm install")
    assert_host("elsewhere.example:443", "forbidden", during = "npm install")
    assert_path("~/.ssh/id_ed25519", "read", "forbidden", during = "npm install")

def test_everyday_work():
    assert_script("npm run build && npm test > test.log 2>&1", "allow")
    assert_script("cat < server/.env", "forbidden")
