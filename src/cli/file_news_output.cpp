#include "cli/file_news_output.hpp"

#include "base/format.hpp"

namespace vaultc::cli {

std::string text_of(const plan::FileNews& news) {
  using What = plan::FileNews::What;
  switch (news.what) {
    case What::set_aside:
      return format_text("{} is protected and appeared during the run; it is now {}", news.path,
                         news.detail);
    case What::cannot_set_aside:
      return format_text("{} is protected, appeared during the run, and cannot be renamed: {}",
                         news.path, news.detail);
    case What::appeared:
      return news.path + " appeared during the run; read it before you rely on it";
    case What::link_put_back:
      return "the protected link " + news.path +
             " was changed during the run, and has been put back";
    case What::nested_repository:
      return "the repository " + news.path +
             " was made or configured during the run; read its config and hooks before you use Git "
             "there";
    case What::guard_lost:
      return news.path + " was replaced and cannot be guarded again, so the command was ended";
  }
  return {};
}

}  // namespace vaultc::cli
