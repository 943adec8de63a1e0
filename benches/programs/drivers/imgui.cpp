// Lays out the demo window for some frames, while a mouse clicks its way down.
#include "imgui.h"
#include <stdio.h>

int main() {
  ImGui::CreateContext();
  ImGuiIO &io = ImGui::GetIO();
  unsigned char *pixels;
  int width, height;
  io.Fonts->GetTexDataAsAlpha8(&pixels, &width, &height);
  io.DisplaySize = ImVec2(1280, 720);
  for (int frame = 0; frame < 60; frame++) {
    io.AddMousePosEvent(720, 220 - frame / 2 * 5);
    io.AddMouseButtonEvent(0, frame % 2);
    ImGui::NewFrame();
    ImGui::ShowDemoWindow();
    ImGui::Render();
    printf("%d %d\n", ImGui::GetDrawData()->TotalVtxCount, ImGui::GetDrawData()->TotalIdxCount);
  }
  ImGui::DestroyContext();
}
