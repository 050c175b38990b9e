#include "cli/file_news_output.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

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
    case What::config_refused:
      return format_text("the change to {} was refused, since {}; ask the user to make it",
                         news.path, news.detail);
    case What::not_replaced:
      return format_text(
          "Git could not change the protected {}; to finish, ask the user to run the command "
          "outside the sandbox or, if Git went on, `git restore {}` (or to delete the file, if it "
          "is no longer tracked)",
          news.path, shell_quote(news.path));
    case What::hidden_but_tracked:
      return format_text(
          "{} is hidden but tracked, so Git takes it for changed; name the files to add, or ask "
          "the user to run `git rm -r --cached {}`",
          news.path, shell_quote(news.path));
    case What::runs_later:
      return format_text("changed, and may later run outside the sandbox: {}{}", news.path,
                         news.detail.empty() ? "" : ", " + news.detail);
  }
  return {};
}

}  // namespace vaultc::cli
