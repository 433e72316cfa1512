"""A script for the model that interviews the owner and judges their answers."""

from autoreply.demo.model import chat_in

PASSED = {"passed": True, "feedback": "具体。\n可以再给一个数字。"}
FAILED = {"passed": False, "feedback": "没有回答问题。"}


def interviewer(request):
    if request.get("stream"):
        turn = chat_in(request).count('"question"') + 1
        return f"<think>秘密</think>面试官：第{turn}个问题？"
    return FAILED if '回答："不知道"' in chat_in(request) else PASSED
